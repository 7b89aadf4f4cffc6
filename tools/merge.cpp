#include <deque>

#include "commands.h"
#include "demoforge/core/error.h"
#include "demoforge/dataset/derive.h"
#include "summary.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::vector<std::string> inputs;
  std::string folder;
};

Report run(const Options& options, const Context& context) {
  std::deque<dataset::Release> releases;
  std::vector<const dataset::Release*> inputs;
  for (const std::string& folder : options.inputs) {
    try {
      inputs.push_back(&releases.emplace_back(folder, context.tasks));
    } catch (const DataError& error) {
      throw DataError("{}: {}", folder, error.what());
    }
  }
  return report_release(options.folder, merge(inputs, options.folder, context.execution));
}

}  // namespace

Action define_merge(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("releases", options->inputs, "Parts or releases, in any order");
  arguments.required("-o,--output", options->folder, "The new release's folder");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
