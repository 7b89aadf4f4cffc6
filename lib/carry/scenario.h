#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "demoforge/core/geometry.h"

// The carrying task, in SI units. On the plate, x is forward and y is left.
namespace demoforge::carry {

inline constexpr int kMaxSpheres = 5;
inline constexpr double kSphereRadius = 0.03;
inline constexpr double kPlateHalfSide = 0.18;
inline constexpr double kGravity = 9.81;
inline constexpr int kControlHz = 50;
inline constexpr double kStepSeconds = 1.0 / kControlHz;
inline constexpr int kEpisodeSteps = 20 * kControlHz;
inline constexpr int kPeriodSteps = 5 * kControlHz;  // between commands, and between kicks
inline constexpr int kFirstCommandStep = kControlHz;
inline constexpr int kFirstKickStep = 7 * kControlHz / 2;

struct Command {
  float speed = 0;
  float yaw_rate = 0;
};

// A change of each sphere's rolling velocity.
using Kick = std::array<Vec2, kMaxSpheres>;

// All that happens to the robot in one episode. Releases store only the seed and the count, so what
// a seed draws must never change.
class Scenario {
 public:
  // Throws InputError unless there are 1 to kMaxSpheres.
  Scenario(uint64_t seed, int spheres);

  uint64_t seed() const { return seed_; }
  int spheres() const { return static_cast<int>(positions_.size()); }
  const std::vector<Vec2>& positions() const { return positions_; }
  Command command(int step) const;
  // Given as the step starts; null for most steps.
  const Kick* kick(int step) const;

 private:
  static constexpr int kPeriods = 4;

  uint64_t seed_;
  std::vector<Vec2> positions_;
  std::array<Command, kPeriods> commands_;
  std::array<Kick, kPeriods> kicks_;
};

}  // namespace demoforge::carry
