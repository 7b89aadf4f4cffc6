#include "commands.h"
#include "demoforge/core/error.h"
#include "demoforge/core/settings.h"
#include "demoforge/dataset/derive.h"
#include "filter.h"
#include "summary.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string input;
  std::string folder;
  Filter filter;
  int64_t count = dataset::kMaxEpisodes;
  int64_t seed = 0;
  bool rest = false;
  std::string format;
  std::string compression;
  std::vector<std::string> overrides;
};

Json changed_settings(const Options& options, const Json& manifest) {
  const Json keys = Schema::load("manifest")["properties"];
  const Json schema = {{"type", "object"},
                       {"additionalProperties", false},
                       {"properties", {{"output", keys["output"]}, {"release", keys["release"]}}}};
  Json settings = {{"output", manifest["output"]}, {"release", manifest["release"]}};
  if (!options.format.empty()) settings["output"]["format"] = options.format;
  if (!options.compression.empty()) settings["output"]["compression"] = options.compression;
  apply_overrides(settings, options.overrides, schema);
  return resolve_settings(settings, Schema(schema), "--set");
}

Report run(const Options& options, const Context& context) {
  const dataset::Release parent(options.input, context.tasks);
  const Json settings = changed_settings(options, parent.manifest());
  dataset::Selection selection = {.matches = options.filter.compile(),
                                  .count = static_cast<size_t>(options.count),
                                  .seed = static_cast<uint64_t>(options.seed),
                                  .rest = options.rest,
                                  .description = options.filter.to_json(),
                                  .output = settings["output"],
                                  .release = settings["release"]};
  selection.description["rest"] = options.rest;
  if (selection.count != dataset::kMaxEpisodes) {
    selection.description.update({{"count", options.count}, {"seed", options.seed}});
  }
  return report_release(options.folder,
                        select(parent, selection, options.folder, context.execution));
}

}  // namespace

Action define_select(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("release", options->input, "The parent's folder");
  arguments.required("-o,--output", options->folder, "The new release's folder");
  options->filter.declare(arguments);
  arguments.number("--count", options->count, 1, dataset::kMaxEpisodes, "A sample of that size");
  arguments.number("--seed", options->seed, 0, INT64_MAX, "Chooses the sample");
  arguments.flag("--rest", options->rest, "Take all the other episodes: the other side of a split");
  arguments.choice("--format", options->format, {"tar", "hdf5"}, "The new container");
  arguments.choice("--compression", options->compression, {"deflate", "zstd"},
                   "The new compressor");
  arguments.option("--set", options->overrides,
                   "KEY=VALUE for the card, such as release.name=test");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
