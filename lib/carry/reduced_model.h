#pragma once

#include "demoforge/carry/scenario.h"

// A plate on sprung legs, with rolling point spheres. Each lane is one robot.
namespace demoforge::carry {

inline constexpr size_t kBlockLanes = 16;
using Lanes = std::array<float, kBlockLanes>;

struct Spring {
  Lanes frequency;  // rad/s
  Lanes damping_ratio;
  Lanes offset;
  Lanes rate;
};

struct RollingSphere {
  Lanes present;  // 1 or 0
  Lanes x, y, vx, vy;
};

struct ReducedBlock {
  // What the setpoints ask for.
  Lanes wanted_roll, wanted_pitch, wanted_speed, wanted_yaw_rate;

  Spring roll, pitch;
  // Sway: the body's place over its wheels. A policy that trains without it fails on the robot.
  Spring fore, side;
  Spring twist;  // the body's heading against its wheels'
  Lanes wheel_speed;
  Lanes fore_acceleration, side_acceleration;
  std::array<RollingSphere, kMaxSpheres> spheres;

  Lanes roll_lever;     // m of sideways sway for each rad of roll
  Lanes tilt_lever;     // m/s^2 on a sphere for each rad/s^2 of tilt
  Lanes twist_by_side;  // rad/s^2 for each m/s^2 of sideways acceleration
  Lanes resistance;     // the most that rolling friction gives, in m/s^2
};

// One control step.
void advance(ReducedBlock& block);

}  // namespace demoforge::carry
