#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/learn/push/agent.h"
#include "demoforge/learn/push/trials.h"

namespace demoforge::learn {

struct Rollout {
  bool success = false;
  double final_coverage = 0;
  double best_coverage = 0;
  std::vector<push::Action> actions;
};

// Plays trials in closed loop, in batches that do not depend on the number of workers.
std::vector<Rollout> roll_out(const Agent& agent, const std::vector<Trial>& trials, int max_steps,
                              const Execution& execution);

// Totals and a table by letter.
Json summarize_rollouts(const std::vector<Trial>& trials, const std::vector<Rollout>& rollouts);

// Writes the rollouts, failures included, as a release without frames. `rules` are as in metadata.
void save_rollouts(const Trials& trials, const std::vector<Rollout>& rollouts, const Json& rules,
                   const std::string& weights_sha256, const fs::path& folder,
                   const Execution& execution);

}  // namespace demoforge::learn
