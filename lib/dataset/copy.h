#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/dataset/release.h"

namespace demoforge::dataset {

// An episode of another release.
struct Source {
  const Release* release;
  const Row* row;
};

// A release to be assembled from the episodes of others.
struct Copy {
  Json draft;
  std::map<std::string, std::vector<Source>> shards;  // by name, without folder or extension
  Assets assets;
  Json gaps = Json::array();

  void add(const Release& release, const Row& row);
};

// Throws InputError if the folder lies in one of the inputs.
void require_apart(const std::vector<const Release*>& inputs, const fs::path& folder);

// Copies stored bytes where the storage is the same, and otherwise encodes again. Returns the
// manifest. Throws InputError if the folder holds anything but this same copy.
Json write_copy(const Copy& copy, const std::vector<const Release*>& inputs, const fs::path& folder,
                const Execution& execution);

}  // namespace demoforge::dataset
