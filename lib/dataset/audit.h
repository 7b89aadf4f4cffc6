#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/dataset/generator.h"
#include "demoforge/dataset/release.h"

namespace demoforge::dataset {

struct AuditOptions {
  Execution execution;
  size_t sample = kMaxEpisodes;  // how many episodes to replay
  uint64_t sample_seed = 0;
  fs::path trusted_key;
  std::string other_engine;
  std::string font;
  // Replays only its share of the shards. Part 0 also checks what concerns the whole release.
  Part part;
};

struct Audit {
  uint64_t listed = 0;    // episodes in the index
  uint64_t episodes = 0;  // those that were checked
  uint64_t replayed = 0;  // those whose states were compared with an engine's
  uint64_t steps = 0;
  double max_state_error = 0;
  std::vector<Fault> failed;
  std::map<std::pair<std::string, std::string>, uint64_t> skipped;  // by check and reason
  std::map<std::string, std::vector<double>> measures;
  std::map<std::string, std::vector<double>> on_other_engine;

  Json to_json() const;
};

// Verifies the release, then replays its episodes. A fault in one never hides the others.
Audit audit(const Release& release, const AuditOptions& options);

}  // namespace demoforge::dataset
