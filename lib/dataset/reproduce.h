#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/dataset/task.h"

namespace demoforge::dataset {

struct ReproduceOptions {
  Execution execution;
  std::vector<std::string> shards;  // paths or file names; all if empty
  std::vector<std::string> fonts;   // to build from, in place of the recorded ones
};

struct Reproduction {
  size_t compared = 0;
  std::vector<std::string> differing_files;
  std::vector<std::string> differing_ingredients;  // as "name (recorded, now found)"
  std::optional<bool> same_content;                // known when the whole release was made
};

// Generates again what a manifest, or a release's folder, records, and compares the hashes. The
// assets beside the manifest are used if they are there. Shards are deleted as soon as hashed.
Reproduction reproduce(const fs::path& manifest_or_folder, const Tasks& tasks,
                       const ReproduceOptions& options);

}  // namespace demoforge::dataset
