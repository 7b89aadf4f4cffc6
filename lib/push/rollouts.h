#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/push/environment.h"
#include "demoforge/push/trials.h"

namespace demoforge::push {

struct Rollout {
  void step(Environment& environment, Action action);

  bool success = false;
  double final_coverage = 0;
  double best_coverage = 0;
  std::vector<Action> actions;
};

// Totals and a table by letter.
Json summarize_rollouts(const std::vector<Trial>& trials, const std::vector<Rollout>& rollouts);

// The report of eval. Saves the rollouts, failures included, if `settings` name a folder for them.
// `rules` are as in metadata, and `policy` is how that release names what played.
Json conclude_evaluation(const Trials& trials, const std::vector<Rollout>& rollouts,
                         const Json& settings, Json rules, const std::string& policy,
                         const Execution& execution);

}  // namespace demoforge::push
