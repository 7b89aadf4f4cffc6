#include "commands.h"
#include "demoforge/learn/carry/ablation.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string recipe = "carry-ablation";
  std::string folder;
  std::vector<std::string> overrides;
  int64_t seeds = 5;
  int64_t other_seeds = 5;
  int64_t trials = 20;
};

Report run(const Options& options, const Context& context) {
  auto [scores, table] = learn::compare_encoders(
      learn::Recipe::load(options.recipe, options.overrides),
      {static_cast<int>(options.seeds), static_cast<int>(options.other_seeds),
       static_cast<int>(options.trials)},
      options.folder, {context.tasks, context.execution, "cpu", note});
  return {std::move(scores), std::move(table)};
}

}  // namespace

Action define_ablate(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.option("recipe", options->recipe, "That of a carrying teacher");
  arguments.required("-o,--output", options->folder, "The folder for the runs and the report");
  arguments.option("--set", options->overrides, "KEY=VALUE, in place of the recipe's value");
  arguments.number("--seeds", options->seeds, 1, 100, "For each cell of the 2 x 2: 5");
  arguments.number("--other-seeds", options->other_seeds, 0, 100, "For each other encoder: 5");
  arguments.number("--trials", options->trials, 1, 10'000, "In MuJoCo, for each teacher: 20");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
