#pragma once

#include "demoforge/carry/referee.h"
#include "demoforge/carry/robot.h"

namespace demoforge::carry {

// One episode in MuJoCo.
class Environment {
 public:
  explicit Environment(const Scenario& scenario)
      : robot_(scenario.positions()), referee_(scenario, robot_.motion()) {}

  // The action is clamped to [-1, 1].
  void step(Action action) {
    action = clamp_action(action);
    robot_.step(action, referee_.next_kick());
    referee_.advance(action, robot_.motion());
  }

  const Robot& robot() const { return robot_; }
  const Referee& referee() const { return referee_; }

 private:
  Robot robot_;
  Referee referee_;
};

}  // namespace demoforge::carry
