#pragma once

#include "demoforge/push/observation.h"
#include "demoforge/push/start.h"

namespace demoforge::push {

// One episode: a world, with its goal, reward and end.
class Environment {
 public:
  // Refers to `shape` and `rules`.
  Environment(const Shape& shape, const Rules& rules, const Start& start);

  void step(Action action);

  const State& state() const { return state_; }
  Observation observe() const { return Observation::of(state_, goal_); }
  int steps() const { return steps_; }
  double coverage() const { return coverage_; }
  double reward() const { return std::min(coverage_ / rules_.success_coverage, 1.0); }
  bool terminated() const { return steps_ > 0 && coverage_ >= rules_.success_coverage; }
  bool truncated() const { return steps_ >= rules_.max_steps && !terminated(); }
  bool done() const { return terminated() || truncated(); }

 private:
  const Shape& shape_;
  const Rules& rules_;
  Pose goal_;
  std::unique_ptr<World> world_;
  State state_;
  double coverage_;
  int steps_ = 0;
};

}  // namespace demoforge::push
