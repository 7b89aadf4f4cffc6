#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/dataset/release_writer.h"

namespace demoforge::dataset {

struct Item {
  Row row;  // all but its shard
  StoredEpisode stored;
};

struct Gap {
  Json entry;  // for the manifest's `gaps`
};

using Outcome = std::variant<Item, Gap>;

struct ShardJob {
  std::string path;
  size_t slots;
  std::function<Outcome(size_t position)> produce;  // called from many threads
};

struct FillOptions {
  Storage storage;
  std::string label;  // for the progress bar
  bool keep_files = true;
};

// Produces all slots in parallel, and writes each shard in the order of its slots. Different shards
// are written at the same time, and only episodes that finish early wait in memory.
void fill_shards(const ReleaseWriter& writer, const std::vector<ShardJob>& jobs,
                 const FillOptions& options, const Execution& execution);

// A release whose episodes are known beforehand.
struct FixedRelease {
  std::shared_ptr<const Task> task;
  Json draft;
  const Assets& assets;
  std::vector<ShardJob> shards;
  Json gaps = Json::array();
};

// Writes it, or resumes it, and returns its manifest. Throws InputError if the folder holds
// anything else, and DataError if it holds a damaged copy.
Json write_release(const FixedRelease& release, const fs::path& folder, const Execution& execution);

}  // namespace demoforge::dataset
