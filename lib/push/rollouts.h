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

// Ends an evaluation, as the keys of schemas/push-eval.schema.json ask.
class Scorer {
 public:
  // Refers to `trials`. `rules` are as in metadata. `policy` is "sha256:" and the weights' digest,
  // or else says what kind played. Throws InputError, before any time is spent on playing, if the
  // rollouts could not be saved.
  Scorer(const Trials& trials, const Json& settings, Json rules, const std::string& policy);

  // The report. Saves the rollouts, failures included, if the settings name a folder for them.
  Json conclude(const std::vector<Rollout>& rollouts, const Execution& execution) const;

 private:
  void save(const std::vector<Rollout>& rollouts, const Execution& execution) const;

  const Trials& trials_;
  Json rules_;
  fs::path folder_;
  Json draft_;  // of the release in that folder
};

}  // namespace demoforge::push
