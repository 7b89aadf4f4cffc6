#pragma once

#include <array>
#include <deque>

#include "demoforge/dataset/index.h"

namespace demoforge::dataset {

// Adds up a manifest's `totals`, keeping 32 bytes for each episode.
class Totals {
 public:
  void add(const Row& row);
  // An entry of a manifest's `gaps`.
  void add_gap(const Json& gap);
  // content_sha256 hashes the episodes' own content hashes in sorted order, so that it does not
  // depend on how they are sharded.
  Json to_json();

 private:
  void count_attempts(uint64_t attempts, const Rejections& rejections);

  uint64_t successes_ = 0;
  uint64_t attempts_ = 0;
  uint64_t steps_ = 0;
  uint64_t raw_bytes_ = 0;
  Rejections rejections_;
  std::deque<std::array<uint8_t, 32>> digests_;
};

}  // namespace demoforge::dataset
