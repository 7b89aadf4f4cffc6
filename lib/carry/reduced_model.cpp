#include "demoforge/carry/reduced_model.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "demoforge/carry/reduced_model.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace demoforge::carry::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kBlockLanes>;
using V = hn::Vec<Floats>;

constexpr int kModelSubsteps = 2;
constexpr double kSeconds = kStepSeconds / kModelSubsteps;

// Least-squares fits to the robot in MuJoCo, under noisy actions.
constexpr double kWheelResponse = 28;  // 1/s
constexpr double kWheelEfficiency = 0.95;
constexpr double kWheelByPitchRate = -0.128;  // m/rad
constexpr double kPitchByFore = -49;          // rad/s^2 for each m/s^2
constexpr double kRollBySide = 10;
constexpr double kTwistByRoll = -0.076;
constexpr double kTwistSlip = 13.5;  // 1/s
constexpr double kCreep = 9;         // 1/s: MuJoCo's friction is viscous at low speed

HWY_INLINE V all(double value) {
  return hn::Set(Floats(), static_cast<float>(value));
}

// A vector's worth of a block's lanes.
struct Slice {
  size_t first;

  HWY_INLINE V operator()(const Lanes& lanes) const { return hn::LoadU(Floats(), &lanes[first]); }
  HWY_INLINE void set(Lanes& lanes, V value) const { hn::StoreU(value, Floats(), &lanes[first]); }
  HWY_INLINE void add(Lanes& lanes, V change) const { set(lanes, (*this)(lanes) + change); }
  HWY_INLINE void integrate(Lanes& lanes, V rate) const { add(lanes, rate * all(kSeconds)); }

  HWY_INLINE V pull(const Spring& spring, V rest, V rest_rate = all(0)) const {
    const Slice& at = *this;
    const V frequency = at(spring.frequency);
    return frequency * (frequency * (rest - at(spring.offset)) +
                        all(2) * at(spring.damping_ratio) * (rest_rate - at(spring.rate)));
  }
  HWY_INLINE void move(Spring& spring, V acceleration) const {
    integrate(spring.rate, acceleration);
    integrate(spring.offset, (*this)(spring.rate));
  }
};

HWY_INLINE V small_sine(V angle) {
  return angle - angle * angle * angle * all(1.0 / 6);
}

HWY_INLINE void collide(Slice at, RollingSphere& a, RollingSphere& b) {
  const V dx = at(b.x) - at(a.x);
  const V dy = at(b.y) - at(a.y);
  const V distance = hn::Sqrt(dx * dx + dy * dy + all(1e-12));
  const V overlap = (all(2 * kSphereRadius) - distance) * at(a.present) * at(b.present);
  const V parting = ((at(b.vx) - at(a.vx)) * dx + (at(b.vy) - at(a.vy)) * dy) / distance;
  const V change = hn::IfThenElseZero(
      overlap > all(0), hn::Max(all(2) * overlap - all(0.55) * parting, all(0)) / distance);
  at.add(b.vx, change * dx);
  at.add(b.vy, change * dy);
  at.add(a.vx, hn::Neg(change * dx));
  at.add(a.vy, hn::Neg(change * dy));
}

HWY_INLINE void substep(Slice at, ReducedBlock& block) {
  const V roll_acceleration =
      at.pull(block.roll, at(block.wanted_roll)) + all(kRollBySide) * at(block.side_acceleration);
  const V pitch_acceleration = at.pull(block.pitch, at(block.wanted_pitch)) +
                               all(kPitchByFore) * at(block.fore_acceleration);
  at.move(block.roll, roll_acceleration);
  at.move(block.pitch, pitch_acceleration);
  const V roll_rate = at(block.roll.rate);
  const V pitch_rate = at(block.pitch.rate);

  const V wheel_acceleration =
      all(kWheelResponse) * (all(kWheelEfficiency) * at(block.wanted_speed) -
                             at(block.wheel_speed) + all(kWheelByPitchRate) * pitch_rate);
  at.integrate(block.wheel_speed, wheel_acceleration);
  const V fore = at.pull(block.fore, all(0));
  const V side = at.pull(block.side, at(block.roll_lever) * at(block.roll.offset));
  at.set(block.fore_acceleration, fore);
  at.set(block.side_acceleration, side);
  at.move(block.fore, fore - wheel_acceleration);
  at.move(block.side, side - at(block.wheel_speed) * at(block.twist.rate));

  const V yaw_acceleration = at.pull(block.twist, all(0), at(block.wanted_yaw_rate)) +
                             at(block.twist_by_side) * side + all(kTwistByRoll) * roll_acceleration;
  at.integrate(block.twist.rate, yaw_acceleration);
  const V yaw_rate = at(block.twist.rate);
  at.integrate(block.twist.offset,
               yaw_rate - at(block.wanted_yaw_rate) - all(kTwistSlip) * at(block.twist.offset));

  // A solid sphere that rolls takes 5/7 of what would accelerate a sliding one.
  const V rolling = all(5.0 / 7);
  const V shared_x = rolling * (all(kGravity) * small_sine(at(block.pitch.offset)) - fore) -
                     at(block.tilt_lever) * pitch_acceleration;
  const V shared_y = at(block.tilt_lever) * roll_acceleration -
                     rolling * (all(kGravity) * small_sine(at(block.roll.offset)) + side);
  const V outward_x = rolling * (yaw_rate * yaw_rate + pitch_rate * pitch_rate);
  const V outward_y = rolling * (yaw_rate * yaw_rate + roll_rate * roll_rate);
  const V euler = rolling * yaw_acceleration;
  const V coriolis = all(12.0 / 7) * yaw_rate;
  for (RollingSphere& sphere : block.spheres) {
    const V vx = at(sphere.vx);
    const V vy = at(sphere.vy);
    const V drag =
        hn::Min(all(kCreep), at(block.resistance) / hn::Sqrt(vx * vx + vy * vy + all(1e-12)));
    const V ax = shared_x + outward_x * at(sphere.x) + euler * at(sphere.y) + coriolis * vy;
    const V ay = shared_y + outward_y * at(sphere.y) - euler * at(sphere.x) - coriolis * vx;
    at.integrate(sphere.vx, (ax - drag * vx) * at(sphere.present));
    at.integrate(sphere.vy, (ay - drag * vy) * at(sphere.present));
    at.integrate(sphere.x, at(sphere.vx));
    at.integrate(sphere.y, at(sphere.vy));
  }
  for (size_t a = 0; a < kMaxSpheres; ++a) {
    for (size_t b = 0; b < a; ++b) collide(at, block.spheres[a], block.spheres[b]);
  }
}

}  // namespace

void advance_lanes(ReducedBlock& block) {
  for (size_t first = 0; first < kBlockLanes; first += hn::Lanes(Floats())) {
    for (int i = 0; i < kModelSubsteps; ++i) substep({first}, block);
  }
}

}  // namespace demoforge::carry::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace demoforge::carry {

HWY_EXPORT(advance_lanes);

void advance(ReducedBlock& block) {
  HWY_DYNAMIC_DISPATCH(advance_lanes)(block);
}

}  // namespace demoforge::carry
#endif
