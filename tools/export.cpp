#include "demoforge/export/formats/export.h"

#include "commands.h"
#include "demoforge/core/error.h"
#include "demoforge/core/text.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string input;
  std::string folder;
  std::string format;
  std::string inputs;
};

Report run(const Options& options, const Context& context) {
  if (options.format.empty()) throw InputError("--to FORMAT is required; see --help");
  Report report{exports::export_release(
      dataset::Release(options.input, context.tasks), options.folder,
      {options.format, options.inputs, context.execution, context.make_lerobot_sink})};
  report.text =
      fmt::format("{}: {} episodes for {}, {}\n", options.folder, report.json["episodes"].dump(),
                  options.format, format_bytes(report.json["bytes"]));
  if (const double decoded = report.json.value("decoded_frame_bytes", 0.0); decoded > 0) {
    report.text +=
        fmt::format("a loader that keeps every frame in memory needs {}\n", format_bytes(decoded));
  }
  return report;
}

}  // namespace

Action define_export(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("release", options->input, "The release's folder");
  arguments.required("-o,--output", options->folder, "A new or empty folder");
  arguments.choice("--to", options->format,
                   {"lerobot", "zarr", "robomimic", "minari", "huggingface"}, "The format");
  arguments.choice("--inputs", options->inputs, {"image", "state"},
                   "What a policy is to see; by default image, if the release has frames");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
