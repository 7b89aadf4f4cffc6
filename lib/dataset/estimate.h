#pragma once

#include "demoforge/dataset/generator.h"

namespace demoforge::dataset {

struct Estimate {
  uint64_t episodes = 0;
  uint64_t shards = 0;
  uint64_t sampled = 0;
  uint64_t sampled_gaps = 0;
  double seconds = 0;
  double bytes = 0;
};

// Makes a few episodes from all over the plan, writing nothing, and scales their cost.
Estimate estimate(const Generator& generator, int workers);

// Makes `count` episodes from all over the plan on this thread, and gives one's mean time by stage.
// `times_floor` compares the whole with the stage "physics": the engine's two passes.
Json profile_episodes(const Generator& generator, size_t count);

}  // namespace demoforge::dataset
