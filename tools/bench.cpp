#include <fmt/format.h>

#include "commands.h"
#include "demoforge/dataset/estimate.h"
#include "demoforge/push/benchmark.h"
#include "demoforge/shelf/benchmark.h"

namespace demoforge::tools {
namespace {

constexpr size_t kProfiledEpisodes = 10;

struct Options {
  std::string pipeline;
  std::vector<std::string> overrides;
  int64_t reference_episodes = 13;
};

Json measure(const dataset::Pipeline& pipeline, const Options& options, int workers) {
  const std::string task = pipeline.task->name();
  if (task == "push") {
    return push::run_benchmark(pipeline,
                               {workers, static_cast<size_t>(options.reference_episodes)});
  }
  Json figures = dataset::profile_episodes({pipeline, {}, {}}, kProfiledEpisodes);
  if (task == "shelf") {
    figures["visibility"] = shelf::compare_with_oracle(pipeline.settings["shelf"]["voxel_mm"],
                                                       dataset::seed_of(pipeline.settings));
  }
  return figures;
}

Report run(Options options, const Context& context) {
  if (options.pipeline.empty()) {
    options.pipeline = "push-v1";
    options.overrides.insert(options.overrides.begin(), "push.glyphs=AEIMQUYcgkosw");
  }
  Report report{measure(dataset::Pipeline::load(options.pipeline, options.overrides, context.tasks),
                        options, context.execution.workers)};
  report.text = "Times are for one episode.\n";
  const Json figures = report.json.flatten();
  for (const auto& figure : figures.items()) {
    if (!figure.value().is_number()) continue;
    report.text +=
        fmt::format("{:<34}{:>10.4g}\n", figure.key().substr(1), figure.value().get<double>());
  }
  return report;
}

}  // namespace

Action define_bench(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.option("pipeline", options->pipeline, "By default, every fourth letter of push-v1");
  arguments.option("--set", options->overrides, "KEY=VALUE, in place of the pipeline's value");
  arguments.number("--reference", options->reference_episodes, 0, 100'000,
                   "How many starts the reference planner also solves");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
