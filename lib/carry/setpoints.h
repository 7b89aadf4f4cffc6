#pragma once

#include "demoforge/carry/observation.h"

namespace demoforge::carry {

inline constexpr double kTiltPerAction = 0.25;       // rad
inline constexpr double kAccelerationPerAction = 2;  // m/s^2
inline constexpr double kYawRatePerAction = 1;       // rad/s

// What actions ask of the body, after low-pass filters.
struct Setpoints {
  double roll = 0;
  double pitch = 0;
  double acceleration = 0;
  double speed = 0;
  double yaw_rate = 0;

  void follow(Action action) {
    constexpr double kMaxSpeed = 1.5;
    const auto approach = [](double& value, double target, double seconds) {
      value += (target - value) * (kStepSeconds / seconds);
    };
    approach(roll, action[0] * kTiltPerAction, 0.08);
    approach(pitch, action[1] * kTiltPerAction, 0.08);
    approach(acceleration, action[2] * kAccelerationPerAction, 0.08);
    approach(yaw_rate, action[3] * kYawRatePerAction, 0.2);
    speed = std::clamp(speed + acceleration * kStepSeconds, -kMaxSpeed, kMaxSpeed);
  }
};

inline Action clamp_action(Action action) {
  for (float& value : action) value = std::clamp(value, -1.0F, 1.0F);
  return action;
}

}  // namespace demoforge::carry
