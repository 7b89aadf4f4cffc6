#pragma once

#include <span>

#include "demoforge/carry/scenario.h"

namespace demoforge::carry {

// Roll, pitch, forward acceleration and yaw rate, each in [-1, 1].
using Action = std::array<float, 4>;

// Relative to the plate, in its frame. z is the centre's height over its surface.
struct Sphere {
  float x, y, z;
  float vx, vy, vz;
  float wx, wy, wz;
};

// Positive roll lifts the left side; positive pitch lowers the front.
struct Posture {
  float speed, yaw_rate;
  float roll, pitch;
  float roll_rate, pitch_rate;
};

inline constexpr int kMapSide = 16;
inline constexpr double kCellSide = 2 * kPlateHalfSide / kMapSide;
// 1 where a sphere touches. Cell (i, j) is the i-th from the back and the j-th from the right.
using ContactMap = std::array<uint8_t, size_t{kMapSide} * kMapSide>;

// What a simulator reports.
struct Motion {
  Posture posture{};
  std::array<Sphere, kMaxSpheres> slots{};
  ContactMap contacts{};  // empty in the reduced model
  bool dropped = false;   // a sphere has left, or the robot has fallen
  bool diverged = false;
};

// What the robot knows of itself: one row of `proprioception`.
struct Proprioception {
  Posture posture;
  Command command;
  Action previous_action;
};

struct Observation {
  Proprioception own;
  std::span<const Sphere> spheres;  // privileged
  const ContactMap& contacts;
};

}  // namespace demoforge::carry
