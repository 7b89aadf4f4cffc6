#include "program.h"

#include <unistd.h>

#include "commands.h"
#include "demoforge/core/error.h"
#include "demoforge/tasks/registry.h"

namespace demoforge::tools {
namespace {

constexpr const char* kTrainer = "demoforge-train";

// Work that needs a network goes, with the same arguments, to the binary that links libtorch.
[[noreturn]] void hand_over_to_trainer(char** argv) {
  choose_blas_kernel();
  execv((fs::read_symlink("/proc/self/exe").parent_path() / kTrainer).c_str(), argv);
  execvp(kTrainer, argv);
  throw InputError(
      "this needs {}, which links libtorch and is neither beside this program nor on PATH; install "
      "Demoforge's .deb, or run `make install` in its source",
      kTrainer);
}

Action define_in_trainer(Arguments& /*arguments*/) {
  return [](const Context& /*context*/) -> Report {
    throw InputError("this runs only from the command line, with the command before its options");
  };
}

}  // namespace

bool choose_blas_kernel() {
#ifdef __x86_64__
  if (std::getenv("OPENBLAS_CORETYPE") != nullptr || !__builtin_cpu_supports("avx2")) return false;
  return setenv("OPENBLAS_CORETYPE", "Haswell", 1) == 0;
#else
  return false;
#endif
}

std::vector<Command> main_commands(const std::optional<TrainerCommands>& trainer) {
  const auto [train, eval, ablate] =
      trainer.value_or(TrainerCommands{define_in_trainer, define_in_trainer, define_in_trainer});
  return {{"generate", "Make a release, or resume one", define_generate},
          {"verify", "Check a release's files and signature", define_verify},
          {"audit", "Verify, then replay every episode", define_audit},
          {"reproduce", "Generate a release again, and compare", define_reproduce},
          {"merge", "Join parts, or whole releases", define_merge},
          {"select", "Take a subset, or change the storage", define_select},
          {"sign", "Sign a release with an Ed25519 key", define_sign},
          {"info", "Describe a release", define_info},
          {"view", "Draw a report, a GIF or a contact sheet", define_view},
          {"export", "Write a release in another tool's format", define_export},
          {"fonts", "List, lock and check fonts", define_fonts},
          {"glyph", "Describe one glyph's rigid body", define_glyph},
          {"train", "Train a policy on releases", train},
          {"eval", "Score a trained policy", eval},
          {"ablate", "Compare encoders of sets, on carrying", ablate},
          {"bench", "Time generation beside the engine's floor", define_bench}};
}

int run_demoforge(int argc, char** argv, const exports::SinkMaker& make_lerobot_sink) {
  const std::vector<Command> commands = main_commands();
  const auto named =
      std::ranges::find(commands, std::string_view(argc > 1 ? argv[1] : ""), &Command::name);
  if (named != commands.end() && named->define == define_in_trainer) {
    return report_failure(argc, argv, [argv] { hand_over_to_trainer(argv); });
  }
  const auto load_pusher = [argv](const fs::path& /*run*/) -> std::unique_ptr<push::Policy> {
    hand_over_to_trainer(argv);
  };
  const auto load_carrier = [argv](const fs::path& /*run*/) -> std::shared_ptr<carry::Policy> {
    hand_over_to_trainer(argv);
  };
  return run_program(
      argc, argv, commands,
      {.tasks = all_tasks(load_pusher, load_carrier), .make_lerobot_sink = make_lerobot_sink});
}

}  // namespace demoforge::tools
