#pragma once

#include <memory>

#include "demoforge/carry/referee.h"

namespace demoforge::carry {

// Robots that step together, each in its own episode.
class Fleet {
 public:
  virtual ~Fleet() = default;
  // Every robot needs this before its first step, and after its last.
  virtual void reset(size_t robot, const Scenario& scenario) = 0;
  // One action for each robot, which is clamped to [-1, 1].
  virtual void step(std::span<const Action> actions) = 0;
  virtual const Referee& referee(size_t robot) const = 0;
};

std::unique_ptr<Fleet> make_full_fleet(size_t robots, int workers);
// In each episode the model's parameters are off by up to the share `variation`.
std::unique_ptr<Fleet> make_reduced_fleet(size_t robots, double variation);

}  // namespace demoforge::carry
