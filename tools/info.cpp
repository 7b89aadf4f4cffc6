#include <fmt/format.h>

#include "commands.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/statistics.h"
#include "summary.h"

namespace demoforge::tools {
namespace {

Report run(const std::string& folder, const Context& context) {
  const dataset::Release release(folder, context.tasks);
  Report report{dataset::describe_release(release, release.rows())};
  const Json& facts = report.json;
  const auto add = [&](std::string_view label, const Json& value) {
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (!value.empty() && !text.empty()) report.text += fmt::format("{:<16}{}\n", label, text);
  };
  add("name", facts["release"]["name"]);
  for (const char* key :
       {"task", "episodes", "successes", "attempts", "rejections", "steps", "content_sha256",
        "missing_parts", "parents", "tool", "libraries", "signed"}) {
    add(key, facts.value(key, Json()));
  }
  add("length", format_spread(facts["length"]));
  add("gaps", facts["gaps"].size());
  add("storage", fmt::format("{} in {} {} shards, {}", format_bytes(facts["bytes"]),
                             facts["shards"].dump(), facts["output"]["format"].get<std::string>(),
                             facts["output"]["compression"].get<std::string>()));
  return report;
}

}  // namespace

Action define_info(Arguments& arguments) {
  const auto folder = std::make_shared<std::string>();
  arguments.required("release", *folder, "The release's folder");
  return [folder](const Context& context) { return run(*folder, context); };
}

}  // namespace demoforge::tools
