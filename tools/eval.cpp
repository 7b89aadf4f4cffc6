#include "commands.h"
#include "demoforge/learn/jobs.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string folder;
  std::vector<std::string> overrides;
  std::string device = "cpu";
};

Report run(const Options& options, const Context& context) {
  auto [scores, table] = learn::evaluate_run(
      options.folder, options.overrides, {context.tasks, context.execution, options.device, note});
  return {std::move(scores), std::move(table)};
}

}  // namespace

Action define_eval(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("run", options->folder, "A finished training run");
  arguments.option("--set", options->overrides,
                   "KEY=VALUE, such as tasks=RELEASE or seed=7; each task's page lists its keys");
  arguments.option("--device", options->device, "cpu, or cuda with a CUDA build of libtorch");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
