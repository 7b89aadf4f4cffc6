#pragma once

#include "cli.h"

// The program demoforge, for its own main and for the Python package.
namespace demoforge::tools {

// The commands that only demoforge-train defines.
struct TrainerCommands {
  decltype(Command::define) train, eval, ablate;
};

std::vector<Command> main_commands(const std::optional<TrainerCommands>& trainer = std::nullopt);

// Debian's OpenBLAS misjudges CPUs newer than itself, and may fall back to a very slow kernel. This
// names a better one in the environment, which it reads as it loads. Returns whether it did.
bool choose_blas_kernel();

// Returns the exit status. For work that needs a network, demoforge-train takes over the process.
int run_demoforge(int argc, char** argv, const exports::SinkMaker& make_lerobot_sink);

}  // namespace demoforge::tools
