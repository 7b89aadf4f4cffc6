#include "demoforge/push/fast/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "demoforge/push/fast/kernel.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace demoforge::push::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kBlockLanes>;
using V = hn::Vec<Floats>;
constexpr size_t kLanes = hn::MaxLanes(Floats());

constexpr int kModelSubsteps = 4;
constexpr double kModelSeconds = 1.0 / (kControlHz * kModelSubsteps);

HWY_INLINE V all(double value) {
  return hn::Set(Floats(), static_cast<float>(value));
}

HWY_INLINE V load(const Block& block, size_t lane) {
  return hn::LoadU(Floats(), &block[lane]);
}

HWY_INLINE void store(V value, Block& block, size_t lane) {
  hn::StoreU(value, Floats(), &block[lane]);
}

// Min and Max choose between +0 and -0 differently on each target; no result here depends on that.
HWY_INLINE V clamp(V value, V low, V high) {
  return hn::Min(hn::Max(value, low), high);
}

// A point, or a rotation as (cosine, sine), in every lane.
struct V2 {
  V x, y;
};

HWY_INLINE V2 all(Vec2 a) {
  return {all(a.x), all(a.y)};
}
HWY_INLINE V2 operator+(V2 a, V2 b) {
  return {a.x + b.x, a.y + b.y};
}
HWY_INLINE V2 operator-(V2 a, V2 b) {
  return {a.x - b.x, a.y - b.y};
}
HWY_INLINE V2 operator*(V2 a, V factor) {
  return {a.x * factor, a.y * factor};
}
HWY_INLINE V dot(V2 a, V2 b) {
  return a.x * b.x + a.y * b.y;
}
HWY_INLINE V cross(V2 a, V2 b) {
  return a.x * b.y - a.y * b.x;
}
HWY_INLINE V2 rotate(V2 a, V2 by) {
  return {by.x * a.x - by.y * a.y, by.y * a.x + by.x * a.y};
}
HWY_INLINE V2 unrotate(V2 a, V2 by) {
  return {dot(by, a), cross(by, a)};
}
HWY_INLINE V2 clamp(V2 a, V2 low, V2 high) {
  return {clamp(a.x, low.x, high.x), clamp(a.y, low.y, high.y)};
}

// Series at a quarter of the angle, doubled twice: good to 0.001 up to a half turn.
HWY_INLINE V2 rotation_by(V radians) {
  const V quarter = clamp(radians, all(-4), all(4)) * all(0.25);
  const V square = quarter * quarter;
  const V2 small = {all(1) - square * (all(0.5) - square * all(0.041)),
                    quarter * (all(1) - square * (all(1.0 / 6) - square * all(0.0082)))};
  const V2 half = rotate(small, small);
  return rotate(half, half);
}

struct Motion {
  V2 pusher, pusher_velocity, target, aim;
  V2 glyph, glyph_velocity, rotation;
  V spin;
};

class Model {
 public:
  explicit Model(const RolloutSetup& setup)
      : cells_(&setup.field.cells()->normal_x),
        field_low_(all(setup.field.box().low)),
        field_size_(all(setup.field.box().size())),
        field_width_(all(setup.field.width())),
        radius_(all(setup.physics.pusher_radius_px)),
        friction_(all(setup.physics.pusher_friction * setup.physics.glyph_friction)),
        per_pusher_mass_(all(1 / setup.physics.pusher_mass)),
        per_glyph_mass_(all(1 / setup.physics.glyph_mass)),
        per_moment_(all(1 / setup.glyph_moment)),
        position_gain_(all(setup.physics.servo_position_gain)),
        max_speed_(all(setup.physics.max_speed_px_s)),
        // Past 1 the model's longer substep would overshoot where the engine's does not.
        velocity_gain_(all(std::min(
            1.0, setup.physics.servo_velocity_gain * kModelSeconds / setup.physics.pusher_mass))),
        max_velocity_change_(
            all(setup.physics.max_force * kModelSeconds / setup.physics.pusher_mass)),
        damping_(all(portable::pow(setup.physics.damping, kModelSeconds))) {}

  HWY_INLINE void advance(Motion& m) const {
    const V2 wanted = cap((m.target - m.pusher) * position_gain_, max_speed_);
    m.pusher_velocity = m.pusher_velocity * damping_ +
                        cap((wanted - m.pusher_velocity) * velocity_gain_, max_velocity_change_);
    m.glyph_velocity = m.glyph_velocity * damping_;
    m.spin = m.spin * damping_;
    collide(m);

    const V seconds = all(kModelSeconds);
    m.pusher = m.pusher + m.pusher_velocity * seconds;
    m.glyph = m.glyph + m.glyph_velocity * seconds;
    const V turn = m.spin * seconds;
    m.rotation = rotate(m.rotation, {all(1) - all(0.5) * turn * turn, turn});
  }

 private:
  static HWY_INLINE V2 cap(V2 a, V limit) {
    return a * (limit / hn::Max(hn::Sqrt(dot(a, a)), limit));
  }

  // Applies the impulse that stops the gap from closing past zero, within the friction cone.
  HWY_INLINE void collide(Motion& m) const {
    const V2 arm = m.pusher - m.glyph;
    const V2 local = unrotate(arm, m.rotation);
    const V zero = all(0);
    const V2 pixel = clamp(local - field_low_, {zero, zero}, field_size_);
    const auto cell =
        hn::ConvertTo(hn::RebindToSigned<Floats>(),
                      (hn::Floor(pixel.y) * field_width_ + hn::Floor(pixel.x)) * all(3));
    const V2 local_normal = {hn::GatherIndex(Floats(), cells_, cell),
                             hn::GatherIndex(Floats(), cells_ + 1, cell)};
    const V gap = dot(local_normal, local) + hn::GatherIndex(Floats(), cells_ + 2, cell) - radius_;
    const V2 normal = rotate(local_normal, m.rotation);

    // From here on x is along the normal, and y along the surface.
    const V2 lever = {cross(arm, normal), dot(arm, normal) - radius_};
    V2 slip = unrotate(m.pusher_velocity - m.glyph_velocity, normal) - lever * m.spin;
    slip.x = slip.x + hn::Max(gap, gap * all(0.2)) * all(1 / kModelSeconds);
    const V per_mass = per_pusher_mass_ + per_glyph_mass_;
    const V k_normal = per_mass + lever.x * lever.x * per_moment_;
    const V k_mixed = lever.x * lever.y * per_moment_;
    const V k_tangent = per_mass + lever.y * lever.y * per_moment_;

    // Sticking needs this impulse, up to a positive factor.
    const V2 stick = {k_mixed * slip.y - k_tangent * slip.x, k_mixed * slip.x - k_normal * slip.y};
    const V ratio = clamp(stick.y / hn::Max(stick.x, all(1e-6)), hn::Neg(friction_), friction_);
    const V pressing =
        hn::Max(hn::Neg(slip.x), zero) / hn::Max(k_normal + ratio * k_mixed, per_mass * all(0.25));
    const V2 impulse = {pressing, pressing * ratio};

    const V2 world_impulse = rotate(impulse, normal);
    m.pusher_velocity = m.pusher_velocity + world_impulse * per_pusher_mass_;
    m.glyph_velocity = m.glyph_velocity - world_impulse * per_glyph_mass_;
    m.spin = m.spin - dot(lever, impulse) * per_moment_;
  }

  const float* cells_;
  V2 field_low_, field_size_;
  V field_width_, radius_, friction_, per_pusher_mass_, per_glyph_mass_, per_moment_;
  V position_gain_, max_speed_, velocity_gain_, max_velocity_change_, damping_;
};

class Valuation {
 public:
  explicit Valuation(const Objective& objective)
      : xx_(all(objective.xx)),
        xy_(all(objective.xy)),
        yy_(all(objective.yy)),
        turn_(all(objective.turn)),
        half_turn_(all(objective.half_turn)),
        wall_(all(objective.wall)),
        floor_(all(objective.floor_px2)),
        distance_share_(all(objective.distance_share)),
        roomy_low_(all(objective.roomy.low)),
        roomy_high_(all(objective.roomy.high)),
        reachable_low_(all(objective.reachable.low)),
        reachable_high_(all(objective.reachable.high)) {}

  HWY_INLINE V squared_error(V2 unhindered, V error_cosine) const {
    const V2 p = clamp(unhindered, reachable_low_, reachable_high_);
    const V2 crowding = p - clamp(p, roomy_low_, roomy_high_);
    const V turned = hn::Max(all(1) - error_cosine, all(0));
    return p.x * (xx_ * p.x + xy_ * p.y) + yy_ * p.y * p.y +
           turned * (turn_ + half_turn_ * turned) + wall_ * dot(crowding, crowding);
  }

  // Roots only, since they are exactly rounded and logarithms are not.
  HWY_INLINE V value(V squared) const {
    const V root = hn::Sqrt(hn::Sqrt(squared + floor_));
    return hn::Sqrt(hn::Sqrt(root)) + root * distance_share_;
  }

 private:
  V xx_, xy_, yy_, turn_, half_turn_, wall_, floor_, distance_share_;
  V2 roomy_low_, roomy_high_, reachable_low_, reachable_high_;
};

}  // namespace

void roll_out_lanes(const RolloutSetup& setup, std::span<const PushBlock> pushes,
                    OutcomeBlock* outcomes) {
  const Model model(setup);
  const Rotation facing = Rotation::by(setup.glyph.angle);
  const V2 to_arena = all(Vec2{facing.cosine, facing.sine});
  const V2 target_low = all(kActionBounds.low - setup.glyph.position);
  const V2 target_high = all(kActionBounds.high - setup.glyph.position);
  const V coast = all(setup.coast_seconds);

  // Two vectors advance side by side, to fill the waits in each one's long chain of operations.
  std::array<Motion, 2> pair;
  const size_t lanes = pushes.size() * kBlockLanes;
  for (size_t first = 0; first < lanes; first += 2 * kLanes) {
    const std::array<size_t, 2> at = {first, std::min(first + kLanes, lanes - kLanes)};
    for (size_t i = 0; i < 2; ++i) {
      const PushBlock& push = pushes[at[i] / kBlockLanes];
      const size_t lane = at[i] % kBlockLanes;
      pair[i] = {.pusher = {load(push.pusher_x, lane), load(push.pusher_y, lane)},
                 .pusher_velocity = all(setup.pusher_velocity),
                 .target = all(Vec2{}),
                 .aim = {load(push.aim_x, lane), load(push.aim_y, lane)},
                 .glyph = all(Vec2{}),
                 .glyph_velocity = all(setup.glyph_velocity),
                 .rotation = all(Vec2{1, 0}),
                 .spin = all(setup.glyph_spin)};
    }
    for (int step = 0; step < setup.steps; ++step) {
      for (Motion& m : pair) {
        const V2 wanted = rotate(m.pusher + rotate(m.aim, m.rotation), to_arena);
        m.target = unrotate(clamp(wanted, target_low, target_high), to_arena);
      }
      for (int substep = 0; substep < kModelSubsteps; ++substep) {
        model.advance(pair[0]);
        model.advance(pair[1]);
      }
      for (size_t i = 0; i < 2; ++i) {
        const V2 rest = pair[i].glyph + pair[i].glyph_velocity * coast;
        V2 turn = rotate(pair[i].rotation, rotation_by(pair[i].spin * coast));
        turn = turn * (all(1.5) - all(0.5) * dot(turn, turn));  // back to unit length
        OutcomeBlock& outcome = outcomes[step * pushes.size() + at[i] / kBlockLanes];
        store(rest.x, outcome.x, at[i] % kBlockLanes);
        store(rest.y, outcome.y, at[i] % kBlockLanes);
        store(turn.x, outcome.cosine, at[i] % kBlockLanes);
        store(turn.y, outcome.sine, at[i] % kBlockLanes);
      }
    }
  }
}

void rate_lanes(const Objective& objective, float value_now, const PlacementBlock& placement,
                const OutcomeView& outcomes, Block& rates) {
  const Valuation valuation(objective);
  for (size_t lane = 0; lane < kBlockLanes; lane += kLanes) {
    const V2 origin = {load(placement.x, lane), load(placement.y, lane)};
    const V2 rotation = {load(placement.cosine, lane), load(placement.sine, lane)};
    const V2 error = {load(placement.error_cosine, lane), load(placement.error_sine, lane)};
    V best = all(-HUGE_VAL);
    for (int step = 0; step < outcomes.steps; ++step) {
      V least = all(HUGE_VAL);
      for (const OutcomeBlock& outcome :
           std::span(outcomes.first + step * outcomes.stride, outcomes.variants)) {
        const V2 moved = rotate({load(outcome.x, lane), load(outcome.y, lane)}, rotation);
        const V2 turned = rotate({load(outcome.cosine, lane), load(outcome.sine, lane)}, error);
        least = hn::Min(least, valuation.squared_error(origin + moved, turned.x));
      }
      const V steps = load(placement.delay_steps, lane) + all(step + 1);
      best = hn::Max(best, (all(value_now) - valuation.value(least)) / steps);
    }
    store(best, rates, lane);
  }
}

float value_of_one(const Objective& objective, Vec2 offset, double error_cosine) {
  const Valuation valuation(objective);
  return hn::GetLane(valuation.value(valuation.squared_error(all(offset), all(error_cosine))));
}

}  // namespace demoforge::push::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace demoforge::push {

HWY_EXPORT(roll_out_lanes);
HWY_EXPORT(rate_lanes);
HWY_EXPORT(value_of_one);

std::vector<OutcomeBlock> roll_out(const RolloutSetup& setup, std::span<const PushBlock> pushes) {
  std::vector<OutcomeBlock> outcomes(pushes.size() * setup.steps);
  HWY_DYNAMIC_DISPATCH(roll_out_lanes)(setup, pushes, outcomes.data());
  return outcomes;
}

Block rate_of_progress(const Objective& objective, float value_now, const PlacementBlock& placement,
                       const OutcomeView& outcomes) {
  Block rates{};
  HWY_DYNAMIC_DISPATCH(rate_lanes)(objective, value_now, placement, outcomes, rates);
  return rates;
}

float value_of(const Objective& objective, const Pose& error) {
  return HWY_DYNAMIC_DISPATCH(value_of_one)(objective, error.position,
                                            Rotation::by(error.angle).cosine);
}

}  // namespace demoforge::push
#endif
