#include "summary.h"

#include <fmt/ranges.h>

#include "demoforge/core/text.h"

namespace demoforge::tools {

Report report_release(const std::string& folder, const Json& manifest) {
  const Json& totals = manifest["totals"];
  const std::vector<uint64_t> missing = dataset::missing_parts(manifest);
  Report report{totals};
  report.json.update({{"folder", folder}, {"gaps", manifest["gaps"]}, {"missing_parts", missing}});
  report.text = fmt::format("{}: {} episodes, {} steps, {} attempts\ncontent SHA-256 {}\n", folder,
                            totals["episodes"].dump(), totals["steps"].dump(),
                            totals["attempts"].dump(), totals["content_sha256"].get<std::string>());
  if (!totals["rejections"].empty()) {
    report.text += fmt::format("rejected attempts: {}\n", totals["rejections"].dump());
  }
  if (!manifest["gaps"].empty()) {
    report.text += fmt::format("{} gap(s), listed in the manifest\n", manifest["gaps"].size());
  }
  if (!missing.empty()) {
    report.text += fmt::format("missing parts, of {}: {}\n", manifest["part"]["count"].dump(),
                               shorten(fmt::format("{}", fmt::join(missing, ", ")), 400));
  }
  return report;
}

std::string format_faults(const std::vector<dataset::Fault>& faults) {
  constexpr size_t kMostShown = 50;
  std::string text;
  for (size_t i = 0; i < std::min(faults.size(), kMostShown); ++i) {
    text += fmt::format("FAILED {}\n", faults[i].to_string());
  }
  if (faults.size() > kMostShown) {
    text += fmt::format("and {} more; --json lists them all\n", faults.size() - kMostShown);
  }
  return text;
}

Report report_unreadable(const std::string& cause) {
  const dataset::Fault fault = {cause.substr(0, cause.find_first_of(": ")), {"unreadable", cause}};
  return {{{"episodes", 0}, {"max_state_error", 0}, {"failed", Json::array({fault.to_json()})}},
          fmt::format("FAILED {}\n", cause),
          false};
}

std::string format_spread(const Json& spread) {
  if (spread["count"] == 0) return "none";
  const auto at = [&](const char* key) { return spread[key].get<double>(); };
  return fmt::format("mean {:.4g}, min {:.4g}, median {:.4g}, 95th {:.4g}, 99th {:.4g}, max {:.4g}",
                     at("mean"), at("min"), at("p50"), at("p95"), at("p99"), at("max"));
}

}  // namespace demoforge::tools
