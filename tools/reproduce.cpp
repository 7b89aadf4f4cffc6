#include "demoforge/dataset/reproduce.h"

#include <fmt/format.h>

#include "commands.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string manifest;
  dataset::ReproduceOptions how;
};

Report run(Options options, const Context& context) {
  options.how.execution = context.execution;
  const dataset::Reproduction result = reproduce(options.manifest, context.tasks, options.how);
  Report report{{{"compared", result.compared},
                 {"differing_files", result.differing_files},
                 {"differing_ingredients", result.differing_ingredients}},
                "",
                result.differing_files.empty()};
  if (result.same_content) report.json["same_content"] = *result.same_content;
  for (const std::string& path : result.differing_files) report.text += "DIFFERS " + path + "\n";
  for (const std::string& change : result.differing_ingredients) {
    report.text += "ingredient differs: " + change + "\n";
  }
  if (report.ok) {
    report.text +=
        fmt::format("reproduced: all {} files have the recorded hashes\n", result.compared);
  } else if (result.same_content == true) {
    report.text += "the episodes are the same once uncompressed; only stored bytes differ\n";
  } else if (result.differing_ingredients.empty()) {
    report.text += "no recorded ingredient differs: this pipeline did not make these files\n";
  }
  return report;
}

}  // namespace

Action define_reproduce(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("manifest", options->manifest, "A manifest, or a release's folder");
  arguments.option("--shard", options->how.shards, "Only this shard; may be repeated");
  arguments.option("--font", options->how.fonts,
                   "Build the bodies from this font; may be repeated");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
