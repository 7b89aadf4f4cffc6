#include "demoforge/push/fast/objective.h"

namespace demoforge::push {

ErrorMetric::ErrorMetric(const Shape& shape, const Rules& rules, const Tuning& tuning)
    : body_(shape.body),
      // A near symmetry may use up a fifth of what success allows.
      symmetry_order_(shape.coverage.symmetry_order(1 - (1 - rules.success_coverage) / 5)),
      room_px_(2 * rules.physics.pusher_radius_px + tuning.wall_gap_px) {
  // The mean square, along the outline, of how far a small error moves it along its normal.
  double perimeter = 0;
  double xx = 0;
  double xy = 0;
  double turn = 0;
  glyph::for_each_edge(body_.rings, [&](Vec2 a, Vec2 b) {
    const double span = length(b - a);
    const Vec2 along = normalized(b - a);
    perimeter += span;
    xx += span * along.y * along.y;
    xy -= span * 2 * along.x * along.y;
    const double middle = dot((a + b) * 0.5, along);
    turn += span * (middle * middle + span * span / 12);
  });
  const auto blend = [&](double plain, double on_outline) {
    return static_cast<float>(std::lerp(plain, 2 * on_outline / perimeter, tuning.outline_share));
  };
  const double allowed_px =
      (1 - rules.success_coverage) * glyph::area(body_.rings) * portable::kPi / perimeter;
  const double floor_px = std::max(0.05, tuning.floor_share * allowed_px);
  const float squared_radius = blend(body_.moment / body_.mass, turn);
  upright_ = {.xx = blend(1, xx),
              .xy = blend(0, xy),
              .yy = blend(1, perimeter - xx),
              .turn = static_cast<float>(2 * tuning.turn_weight * squared_radius),
              .half_turn = static_cast<float>(2 * tuning.half_turn_weight * squared_radius),
              .wall = static_cast<float>(tuning.wall_weight),
              .floor_px2 = static_cast<float>(floor_px * floor_px),
              .distance_share = static_cast<float>(tuning.distance_share)};
}

Pose ErrorMetric::nearest_goal(const Pose& goal, double angle) const {
  return {goal.position,
          angle - std::remainder(angle - goal.angle, portable::kTwoPi / symmetry_order_)};
}

Objective ErrorMetric::objective(const Pose& goal, double angle) const {
  // A quadratic form's unequal part turns by twice the angle.
  const float mean = (upright_.xx + upright_.yy) / 2;
  const Vec2 unequal = Rotation::by(2 * goal.angle).apply({upright_.xx - mean, upright_.xy / 2});
  Objective objective = upright_;
  objective.xx = static_cast<float>(mean + unequal.x);
  objective.yy = static_cast<float>(mean - unequal.x);
  objective.xy = static_cast<float>(2 * unequal.y);

  const Box inside = kWalls.grown(-kWallRadiusPx);
  const Box extent = glyph::bounds(body_.rings, {goal.position, angle});
  objective.reachable = {inside.low - extent.low, inside.high - extent.high};
  objective.roomy = objective.reachable.grown(-room_px_);
  objective.reachable.include({});
  objective.roomy.include({});
  return objective;
}

double ErrorMetric::distance_px(const Pose& error) const {
  return std::sqrt(dot(error.position, error.position) +
                   body_.moment / body_.mass * error.angle * error.angle);
}

}  // namespace demoforge::push
