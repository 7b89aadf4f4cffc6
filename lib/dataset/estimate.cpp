#include "demoforge/dataset/estimate.h"

#include "demoforge/core/parallel.h"
#include "demoforge/core/profile.h"

namespace demoforge::dataset {
namespace {

constexpr uint64_t kMostVisits = 16;
constexpr uint64_t kSlotsPerVisit = 4;  // so that a group's set-up is not charged to each episode
constexpr double kPatienceSeconds = 3;
constexpr double kStoredOverheadBytes = 1300;  // a TAR header, its padding and a line of the index

}  // namespace

Estimate estimate(const Generator& generator, int workers) {
  const std::vector<PlannedShard>& shards = generator.shards();
  Estimate result{.shards = shards.size()};
  for (const PlannedShard& shard : shards) result.episodes += shard.slots;

  const Stopwatch stopwatch;
  double bytes = 0;
  const uint64_t visits = std::min<uint64_t>(kMostVisits, shards.size());
  for (uint64_t visit = 0; visit < visits; ++visit) {
    const PlannedShard& shard = shards[visit * shards.size() / visits];
    const uint64_t slots = std::min(shard.slots, kSlotsPerVisit * kMostVisits / visits);
    for (uint64_t i = 0; i < slots && stopwatch.seconds() < kPatienceSeconds; ++i) {
      const Outcome outcome = generator.produce(shard.slot(i));
      const Item* item = std::get_if<Item>(&outcome);
      bytes += item != nullptr ? static_cast<double>(item->row.bytes) + kStoredOverheadBytes : 0;
      result.sampled_gaps += item != nullptr ? 0 : 1;
      ++result.sampled;
    }
  }
  const double scale = static_cast<double>(result.episodes) /
                       static_cast<double>(std::max<uint64_t>(result.sampled, 1));
  result.seconds = stopwatch.seconds() * scale / std::min(workers, default_workers());
  result.bytes = bytes * scale;
  for (const auto& asset : generator.plan().assets()) {
    result.bytes += static_cast<double>(asset.second.size());
  }
  return result;
}

}  // namespace demoforge::dataset
