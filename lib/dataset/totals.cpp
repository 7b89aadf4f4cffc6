#include "demoforge/dataset/totals.h"

#include <charconv>

#include "demoforge/core/sha256.h"

namespace demoforge::dataset {

void Totals::add(const Row& row) {
  successes_ += row.success ? 1 : 0;
  steps_ += row.steps;
  raw_bytes_ += row.raw_bytes;
  count_attempts(row.attempts, row.rejections);
  auto& digest = digests_.emplace_back();
  for (size_t i = 0; i < digest.size() && 2 * i + 1 < row.content_sha256.size(); ++i) {
    const char* pair = &row.content_sha256[2 * i];
    std::from_chars(pair, pair + 2, digest[i], 16);
  }
}

void Totals::add_gap(const Json& gap) {
  count_attempts(gap.at("attempts"), gap.at("rejections"));
}

void Totals::count_attempts(uint64_t attempts, const Rejections& rejections) {
  attempts_ += attempts;
  for (const auto& [reason, count] : rejections) rejections_[reason] += count;
}

Json Totals::to_json() {
  std::ranges::sort(digests_);
  Sha256 hash;
  for (const auto& digest : digests_) hash.add(digest);
  return {{"episodes", digests_.size()}, {"successes", successes_},
          {"attempts", attempts_},       {"steps", steps_},
          {"rejections", rejections_},   {"raw_bytes", raw_bytes_},
          {"content_sha256", hash.hex()}};
}

}  // namespace demoforge::dataset
