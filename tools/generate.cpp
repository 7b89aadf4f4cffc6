#include "demoforge/dataset/generate.h"

#include "commands.h"
#include "demoforge/core/profile.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/estimate.h"
#include "summary.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string pipeline;
  std::string folder;
  std::vector<std::string> overrides;
  std::string part = "0/1";
  bool dry_run = false;
};

Report report_estimate(const dataset::Estimate& estimate, int workers) {
  Report report{{{"dry_run", true},
                 {"episodes", estimate.episodes},
                 {"shards", estimate.shards},
                 {"sampled", estimate.sampled},
                 {"sampled_gaps", estimate.sampled_gaps},
                 {"estimated_seconds", estimate.seconds},
                 {"estimated_bytes", std::llround(estimate.bytes)}},
                fmt::format("{} episodes in {} shards: about {} with {} worker(s), and {} of disk\n"
                            "(from {} sample episodes; nothing was written)\n",
                            estimate.episodes, estimate.shards, format_duration(estimate.seconds),
                            workers, format_bytes(estimate.bytes), estimate.sampled)};
  if (estimate.sampled_gaps > 0) {
    report.text += fmt::format("{} of the samples ran out of attempts\n", estimate.sampled_gaps);
  }
  return report;
}

Report run(const Options& options, const Context& context) {
  if (options.folder.empty() && !options.dry_run) throw InputError("-o DIR is required");
  const Stopwatch stopwatch;
  const int workers = context.execution.workers;
  const dataset::Generator generator(
      dataset::Pipeline::load(options.pipeline, options.overrides, context.tasks),
      dataset::Part::parse(options.part), {.workers = workers});
  for (const std::string& text : generator.plan().notes()) note(text);

  Report report;
  if (options.dry_run) {
    report = report_estimate(dataset::estimate(generator, workers), workers);
  } else {
    const auto [manifest, new_episodes] = generate(generator, options.folder, context.execution);
    report = report_release(options.folder, manifest);
    report.json.update({{"new_episodes", new_episodes},
                        {"seconds", stopwatch.seconds()},
                        {"cpu_seconds", process_cpu_seconds()},
                        {"peak_memory_bytes", peak_memory_bytes()}});
    report.text +=
        fmt::format("{} new episodes in {}\n", new_episodes, format_duration(stopwatch.seconds()));
  }
  report.json["sources"] = generator.plan().sources();
  return report;
}

}  // namespace

Action define_generate(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("pipeline", options->pipeline, "A TOML file, or a built-in name: push-v1");
  arguments.option("-o,--output", options->folder, "The release's folder");
  arguments.option("--set", options->overrides, "KEY=VALUE, in place of the pipeline's value");
  arguments.option("--part", options->part, "I/N: make share I of N, counting from 0");
  arguments.flag("--dry-run", options->dry_run, "Estimate time and disk, and write nothing");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
