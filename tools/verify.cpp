#include "demoforge/dataset/verify.h"

#include "commands.h"
#include "demoforge/core/error.h"
#include "demoforge/dataset/signature.h"
#include "summary.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string folder;
  std::string key;
};

Report run(const Options& options, const Context& context) try {
  const dataset::Release release(options.folder, context.tasks);
  const auto faults = dataset::verify(release, {context.execution.workers, options.key});
  const bool is_signed = dataset::is_signed(release.folder());
  const std::vector<uint64_t> missing_parts = dataset::missing_parts(release.manifest());
  Report report{{{"files", release.files().size()},
                 {"episodes", release.manifest()["totals"]["episodes"]},
                 {"signed", is_signed},
                 {"missing_parts", missing_parts},
                 {"failed", Json::array()}},
                format_faults(faults),
                faults.empty()};
  for (const dataset::Fault& fault : faults) report.json["failed"].push_back(fault.to_json());
  if (!report.ok) return report;

  report.text = fmt::format("{}: all {} files are whole\n", options.folder, release.files().size());
  if (!missing_parts.empty()) {
    report.text += fmt::format("it is a part: {} more are needed\n", missing_parts.size());
  }
  if (is_signed) {
    report.text += options.key.empty() ? "it is signed; give --key to check by whom\n"
                                       : fmt::format("it is signed by {}\n", options.key);
  }
  return report;
} catch (const DataError& error) {
  return report_unreadable(error.what());
}

}  // namespace

Action define_verify(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("release", options->folder, "The release's folder");
  arguments.option("--key", options->key, "The public key, in PEM, that must have signed it");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
