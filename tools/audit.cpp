#include "demoforge/dataset/audit.h"

#include <random>

#include "commands.h"
#include "demoforge/core/error.h"
#include "summary.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string folder;
  std::string engine;
  std::string font;
  std::string key;
  std::string part = "0/1";
  int64_t sample = dataset::kMaxEpisodes;
  // Random by default, so that a publisher cannot know which episodes will be looked at.
  int64_t seed = std::random_device()();
};

std::string format_spreads(const Json& spreads) {
  std::string text;
  for (const auto& item : spreads.items()) {
    text += fmt::format("  {:<25} {}\n", item.key(),
                        item.key().ends_with("success")
                            ? fmt::format("{:.1f}%", 100 * item.value()["mean"].get<double>())
                            : format_spread(item.value()));
  }
  return text;
}

Report run(const Options& options, const Context& context) try {
  const dataset::Release release(options.folder, context.tasks);
  const dataset::Audit audit =
      dataset::audit(release, {.execution = context.execution,
                               .sample = static_cast<size_t>(options.sample),
                               .sample_seed = static_cast<uint64_t>(options.seed),
                               .trusted_key = options.key,
                               .other_engine = options.engine,
                               .font = options.font,
                               .part = dataset::Part::parse(options.part)});
  Report report{audit.to_json(), format_faults(audit.failed), audit.failed.empty()};
  report.text += fmt::format(
      "{}: {}; {} of {} episodes checked, {} replayed, largest state error {:.3g}\n",
      options.folder, report.ok ? "passed" : fmt::format("{} fault(s)", audit.failed.size()),
      audit.episodes, audit.listed, audit.replayed, audit.max_state_error);
  report.text += format_spreads(report.json["measures"]);
  if (std::cmp_less(options.sample, audit.listed)) {
    report.json["sample_seed"] = options.seed;
    report.text += fmt::format("--seed {} draws this sample again\n", options.seed);
  }
  for (const auto& [why, count] : audit.skipped) {
    report.text += fmt::format("skipped {} on {} episode(s): {}\n", why.first, count, why.second);
  }
  if (!audit.on_other_engine.empty()) {
    report.json["engine"] = options.engine;
    report.text += fmt::format("on {} (findings, not faults):\n{}", options.engine,
                               format_spreads(report.json["on_other_engine"]));
  }
  return report;
} catch (const DataError& error) {
  return report_unreadable(error.what());
}

}  // namespace

Action define_audit(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("release", options->folder, "The release's folder");
  arguments.number("--sample", options->sample, 1, dataset::kMaxEpisodes,
                   "Replay only this many episodes");
  arguments.number("--seed", options->seed, 0, INT64_MAX, "Chooses the sample; random by default");
  arguments.option("--part", options->part, "I/N: replay share I of N; all N make a whole audit");
  arguments.option("--engine", options->engine, "Also compare outcomes on box2d, or on chipmunk");
  arguments.option("--font", options->font, "The font, for episodes that store no body");
  arguments.option("--key", options->key, "The public key, in PEM, that must have signed it");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
