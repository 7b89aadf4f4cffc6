#include <fmt/format.h>

#include "commands.h"
#include "demoforge/dataset/signature.h"
#include "demoforge/dataset/verify.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string folder;
  std::string key;
};

Report run(const Options& options, const Context& context) {
  const dataset::Release release(options.folder, context.tasks);
  dataset::require_whole(release, context.execution.workers, "signature");
  const std::string public_key = dataset::sign(release, options.key);
  return {{{"signature", dataset::kSignatureName}, {"public_key", public_key}},
          fmt::format("{}: signed. Publish this key somewhere else, for verify --key:\n{}",
                      options.folder, public_key)};
}

}  // namespace

Action define_sign(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("release", options->folder, "The release's folder");
  arguments.required("--key", options->key,
                     "A private key in PEM, from `openssl genpkey -algorithm ed25519`");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
