#include "demoforge/dataset/statistics.h"

#include <fmt/format.h>

#include <numeric>

#include "demoforge/dataset/signature.h"

namespace demoforge::dataset {

Json summarize_values(std::vector<double> values) {
  Json summary = {{"count", values.size()}};
  if (values.empty()) return summary;
  std::ranges::sort(values);
  summary["mean"] =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  summary["min"] = values.front();
  summary["max"] = values.back();
  for (const size_t percent : {50, 90, 95, 99}) {
    summary[fmt::format("p{}", percent)] = values[(percent * values.size() + 99) / 100 - 1];
  }
  return summary;
}

Json describe_release(const Release& release, const std::vector<Row>& rows) {
  const Json& manifest = release.manifest();
  Json facts = manifest["totals"];
  for (const char* key : {"task", "output", "release", "tool", "libraries", "gaps", "part",
                          "parents", "pipeline", "sources", "origins"}) {
    if (manifest.contains(key)) facts[key] = manifest[key];
  }
  facts["missing_parts"] = missing_parts(manifest);
  facts["signed"] = is_signed(release.folder());
  uint64_t bytes = 0;
  uint64_t shards = 0;
  for (const auto& [path, file] : release.files()) {
    bytes += file.bytes ? *file.bytes : StoredFile(release.folder(), path).size();
    shards += file.is_shard() ? 1 : 0;
  }
  facts["bytes"] = bytes;
  facts["shards"] = shards;
  std::vector<double> lengths;
  for (const Row& row : rows) lengths.push_back(static_cast<double>(row.steps));
  facts["length"] = summarize_values(std::move(lengths));
  return facts;
}

}  // namespace demoforge::dataset
