#include "demoforge/carry/whole_body.h"

namespace demoforge::carry {
namespace {

constexpr double kLegStiffness = 250;  // N m / rad
constexpr double kLegDamping = 6;      // N m s / rad
constexpr double kWheelGain = 2;       // N m s / rad
constexpr double kSkidBoost = 1.5;
// The base, the plate, the hips and the thighs; the floor bears the rest directly.
constexpr double kLoadPerLeg = 14.74 * kGravity / kLegs;

void integrate(double& integral, double error, double gain, double cap) {
  integral = std::clamp(integral + gain * error * kStepSeconds, -cap, cap);
}

struct Point {
  double x, y, z;
};

// From the level frame into that of a base that has pitched, then rolled.
Point into_base(Point level, Rotation roll, Rotation pitch) {
  const Vec2 zx = pitch.undo({level.z, level.x});
  const Vec2 yz = roll.undo({level.y, zx.x});
  return {zx.y, yz.x, yz.y};
}

}  // namespace

void WholeBody::place_legs(double roll_angle, double pitch_angle) {
  const Rotation roll = Rotation::by(roll_angle);
  const Rotation pitch = Rotation::by(pitch_angle);
  const Point push = into_base({0, 0, -kLoadPerLeg}, roll, pitch);
  for (size_t leg = 0; leg < kLegs; ++leg) {
    const Corner corner = kCorners[leg];
    const Point from_pivot =
        into_base({corner.front * kStanceX, corner.left * kStanceY, -kStanceDepth - kPivotHeight},
                  roll, pitch);
    const Point wheel = {from_pivot.x - corner.front * kHipX, from_pivot.y - corner.left * kHipY,
                         from_pivot.z + kPivotHeight};

    const double aside = corner.left * (kThighOffset + kWheelOffset);
    const double down = std::sqrt(wheel.y * wheel.y + wheel.z * wheel.z - aside * aside);
    const Vec2 hip_turn = normalized(
        {dot({aside, -down}, {wheel.y, wheel.z}), cross({aside, -down}, {wheel.y, wheel.z})});
    const double knee_cosine =
        std::clamp((wheel.x * wheel.x + down * down - kThighLength * kThighLength -
                    kCalfLength * kCalfLength) /
                       (2 * kThighLength * kCalfLength),
                   -1.0, 1.0);
    const double knee_sine = -std::sqrt(1 - knee_cosine * knee_cosine);
    const Vec2 bent = {kThighLength + kCalfLength * knee_cosine, kCalfLength * knee_sine};
    const Vec2 thigh_turn =
        normalized({dot(bent, {down, -wheel.x}), cross(bent, {down, -wheel.x})});
    angles_[4 * leg] = portable::atan2(hip_turn.y, hip_turn.x);
    angles_[4 * leg + 1] = portable::atan2(thigh_turn.y, thigh_turn.x);
    angles_[4 * leg + 2] = portable::atan2(knee_sine, knee_cosine);

    // In the leg's own plane, as (down, back).
    const Vec2 force = {-Rotation{hip_turn.x, hip_turn.y}.undo({push.y, push.z}).y, -push.x};
    const Vec2 from_thigh = {down, -wheel.x};
    weight_torques_[4 * leg] = cross({wheel.y, wheel.z}, {push.y, push.z});
    weight_torques_[4 * leg + 1] = cross(from_thigh, force);
    weight_torques_[4 * leg + 2] = cross(from_thigh - thigh_turn * kThighLength, force);
  }
}

void WholeBody::command(Action action, const Posture& posture) {
  setpoints_.follow(action);
  integrate(roll_integral_, setpoints_.roll - posture.roll, 2, 0.05);
  integrate(pitch_integral_, setpoints_.pitch - posture.pitch, 2, 0.05);
  integrate(yaw_integral_, setpoints_.yaw_rate - posture.yaw_rate, 8, 2);
  place_legs(setpoints_.roll + roll_integral_, setpoints_.pitch + pitch_integral_);
  const double steering = kSkidBoost * setpoints_.yaw_rate + yaw_integral_;
  for (size_t leg = 0; leg < kLegs; ++leg) {
    wheel_rates_[leg] =
        (setpoints_.speed - steering * kCorners[leg].left * kStanceY) / kWheelRadius;
  }
}

Joints WholeBody::torques(const double* angles, const double* rates) const {
  Joints torques{};
  for (size_t i = 0; i < kJoints; ++i) {
    torques[i] = i % 4 == 3 ? kWheelGain * (wheel_rates_[i / 4] - rates[i])
                            : kLegStiffness * (angles_[i] - angles[i]) - kLegDamping * rates[i] +
                                  weight_torques_[i];
  }
  return torques;
}

WholeBody::State WholeBody::state() const {
  State state{};
  std::ranges::copy(
      std::array{setpoints_.roll, setpoints_.pitch, setpoints_.acceleration, setpoints_.speed,
                 setpoints_.yaw_rate, roll_integral_, pitch_integral_, yaw_integral_},
      state.begin());
  return state;
}

}  // namespace demoforge::carry
