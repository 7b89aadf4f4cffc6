#pragma once

#include "demoforge/carry/robot_model.h"
#include "demoforge/carry/setpoints.h"

namespace demoforge::carry {

using Joints = std::array<double, kJoints>;

// Turns actions into torques: the legs tilt the plate, and the wheels drive and skid-steer.
class WholeBody {
 public:
  // The setpoints, then the integrators of roll, pitch and yaw rate.
  using State = std::array<float, 8>;

  WholeBody() { place_legs(0, 0); }

  // Once for each control step.
  void command(Action action, const Posture& posture);
  // Once for each step of the engine.
  Joints torques(const double* angles, const double* rates) const;

  const Joints& target_angles() const { return angles_; }
  State state() const;

 private:
  void place_legs(double roll, double pitch);

  Setpoints setpoints_;
  double roll_integral_ = 0;
  double pitch_integral_ = 0;
  double yaw_integral_ = 0;
  Joints angles_{};
  Joints weight_torques_{};
  std::array<double, kLegs> wheel_rates_{};
};

}  // namespace demoforge::carry
