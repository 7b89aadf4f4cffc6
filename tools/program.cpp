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

std::vector<Command> main_commands() {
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
          {"train", "Train a policy on releases", define_in_trainer},
          {"eval", "Score a trained policy", define_in_trainer},
          {"ablate", "Compare encoders of sets, on carrying", define_in_trainer},
          {"bench", "Time generation beside the engine's floor", define_bench}};
}

int run_demoforge(int argc, char** argv, const exports::SinkMaker& make_lerobot_sink) {
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "train" || first == "eval" || first == "ablate") {
    return report_failure(argc, argv, [argv] { hand_over_to_trainer(argv); });
  }
  const auto load_pusher = [argv](const fs::path& /*run*/) -> std::unique_ptr<push::Policy> {
    hand_over_to_trainer(argv);
  };
  const auto load_carrier = [argv](const fs::path& /*run*/) -> std::shared_ptr<carry::Policy> {
    hand_over_to_trainer(argv);
  };
  return run_program(
      argc, argv, main_commands(),
      {.tasks = all_tasks(load_pusher, load_carrier), .make_lerobot_sink = make_lerobot_sink});
}

}  // namespace demoforge::tools
