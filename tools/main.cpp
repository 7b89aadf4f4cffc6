#include <unistd.h>

#include <system_error>

#include "commands.h"
#include "demoforge/core/error.h"
#include "demoforge/tasks/registry.h"

namespace demoforge::tools {
namespace {

// Work that needs a network goes, with the same arguments, to the binary that links libtorch.
[[noreturn]] void hand_over_to_trainer(char** argv) {
  const fs::path trainer = fs::read_symlink("/proc/self/exe").parent_path() / "demoforge-train";
  execv(trainer.c_str(), argv);
  throw InputError("this needs {} ({}), which `make build` makes", trainer.string(),
                   std::generic_category().message(errno));
}

Action define_in_trainer(Arguments& /*arguments*/) {
  return [](const Context& /*context*/) -> Report {
    throw InputError("write the command first, and its options after it");
  };
}

}  // namespace
}  // namespace demoforge::tools

int main(int argc, char** argv) try {
  using namespace demoforge::tools;
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "train" || first == "eval" || first == "ablate") hand_over_to_trainer(argv);
  const auto load_policy =
      [argv](const demoforge::fs::path& /*run*/) -> std::unique_ptr<demoforge::push::Policy> {
    hand_over_to_trainer(argv);
  };
  const auto load_carrier = [argv](const demoforge::fs::path& /*run*/)
      -> std::shared_ptr<const demoforge::carry::Policy> { hand_over_to_trainer(argv); };
  return run_program(argc, argv,
                     {{"generate", "Make a release, or resume one", define_generate},
                      {"verify", "Check a release's files and signature", define_verify},
                      {"audit", "Verify, then replay every episode", define_audit},
                      {"reproduce", "Generate a release again, and compare", define_reproduce},
                      {"merge", "Join parts, or whole releases", define_merge},
                      {"select", "Take a subset, or change the storage", define_select},
                      {"sign", "Sign a release with an Ed25519 key", define_sign},
                      {"info", "Describe a release", define_info},
                      {"view", "Draw a report, a GIF or a contact sheet", define_view},
                      {"fonts", "List, lock and check fonts", define_fonts},
                      {"glyph", "Describe one glyph's rigid body", define_glyph},
                      {"train", "Train a policy on releases", define_in_trainer},
                      {"eval", "Score a trained policy", define_in_trainer},
                      {"ablate", "Compare encoders of sets, on carrying", define_in_trainer},
                      {"bench", "Time generation beside the engine's floor", define_bench}},
                     demoforge::all_tasks(load_policy, load_carrier));
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
