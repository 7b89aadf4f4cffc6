#pragma once

#include "cli.h"

// The program demoforge, for its own main and for the Python package.
namespace demoforge::tools {

std::vector<Command> main_commands();

// Returns the exit status. For work that needs a network, demoforge-train takes over the process.
int run_demoforge(int argc, char** argv, const exports::SinkMaker& make_lerobot_sink);

}  // namespace demoforge::tools
