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

Json profile_episodes(const Generator& generator, size_t count) {
  const std::vector<PlannedShard>& shards = generator.shards();
  const Profile profile;
  for (size_t i = 0; i < count; ++i) {
    throw_if_interrupted();
    const PlannedShard& shard = shards[i * shards.size() / count];
    const Stage stage("other");
    generator.produce(shard.slot(i % shard.slots));
  }
  Json stages = {{"physics", 0.0}};
  double total_ms = 0;
  for (const auto& [stage, seconds] : profile.seconds_by_stage()) {
    if (stage.empty()) continue;
    const double ms = 1000 * seconds / static_cast<double>(count);
    stages[std::string(stage)] = ms;
    total_ms += ms;
  }
  return {{"episodes", count},
          {"ms", total_ms},
          {"stage_ms", stages},
          {"times_floor", total_ms / stages["physics"].get<double>()},
          {"peak_memory_bytes", peak_memory_bytes()}};
}

}  // namespace demoforge::dataset
