#pragma once

#include "demoforge/carry/observation.h"

namespace demoforge::carry {

// An episode so far. The margin is the least distance from a sphere's centre to an edge.
struct Score {
  int steps = 0;
  bool dropped = false;
  double margin_sum = 0;
  int near_edge_steps = 0;
  int overflow_steps = 0;  // with a negative margin
  double speed_error_sum = 0;
  double yaw_error_sum = 0;

  double mean(double sum) const { return sum / steps; }
  bool survived() const { return steps == kEpisodeSteps && !dropped; }
  bool tracked_commands() const;
  bool strict() const;
};

// The reward's term for following the commanded yaw rate, for each second.
double yaw_reward(double yaw_error);

// Keeps an episode's clock, reward and score, whichever simulator moves it.
class Referee {
 public:
  Referee(Scenario scenario, const Motion& start)
      : scenario_(std::move(scenario)), motion_(start) {}

  // Takes the motion that an action led to.
  void advance(Action action, const Motion& motion);

  const Scenario& scenario() const { return scenario_; }
  const Motion& motion() const { return motion_; }
  const Score& score() const { return score_; }
  const Kick* next_kick() const { return scenario_.kick(score_.steps); }
  // Refers to this referee.
  Observation observe() const;
  double margin() const;
  // Of the last step.
  double speed_error() const { return speed_error_; }
  double yaw_error() const { return yaw_error_; }
  double reward() const { return reward_; }
  bool terminated() const { return score_.dropped; }
  bool truncated() const { return score_.survived(); }
  bool done() const { return terminated() || truncated(); }

 private:
  std::span<const Sphere> spheres() const {
    return std::span(motion_.slots).first(scenario_.spheres());
  }

  Scenario scenario_;
  Motion motion_;
  Action previous_action_{};
  Score score_;
  double speed_error_ = 0;
  double yaw_error_ = 0;
  double reward_ = 0;
};

}  // namespace demoforge::carry
