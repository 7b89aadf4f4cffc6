#include <fmt/format.h>

#include "commands.h"
#include "demoforge/core/text.h"
#include "demoforge/learn/jobs.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string recipe;
  std::vector<std::string> data;
  std::string folder;
  std::vector<std::string> overrides;
  std::string device = "cpu";
};

Report run(const Options& options, const Context& context) {
  const learn::Recipe recipe = learn::Recipe::load(options.recipe, options.overrides);
  Report report{learn::train_run(recipe, options.data, options.folder,
                                 {context.tasks, context.execution, options.device, note})};
  report.text = fmt::format("{}: trained in {}; report.html in it has the curves\n", options.folder,
                            format_duration(report.json.value("seconds", 0.0)));
  return report;
}

}  // namespace

Action define_train(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("recipe", options->recipe, "A TOML file, or a built-in name: push-quick");
  arguments.option("--data", options->data, "A release to train on; may be repeated");
  arguments.required("-o,--output", options->folder, "The run's folder");
  arguments.option("--set", options->overrides, "KEY=VALUE, in place of the recipe's value");
  arguments.option("--device", options->device, "cpu, or cuda with a CUDA build of libtorch");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
