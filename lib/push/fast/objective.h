#pragma once

#include "demoforge/push/fast/kernel.h"
#include "demoforge/push/fast/tuning.h"
#include "demoforge/push/start.h"

namespace demoforge::push {

// How much each way of missing the goal matters for one glyph. A bar may slide along itself, and a
// disc may turn, at little cost in coverage.
class ErrorMetric {
 public:
  // Refers to `shape`.
  ErrorMetric(const Shape& shape, const Rules& rules, const Tuning& tuning);

  // The goal turned by the symmetry that brings it nearest to `angle`.
  Pose nearest_goal(const Pose& goal, double angle) const;

  // `angle` is the glyph's own, which decides how near a wall its centre may come.
  Objective objective(const Pose& goal, double angle) const;

  // About how far the glyph's points are from their places.
  double distance_px(const Pose& error) const;

 private:
  const glyph::Body& body_;
  int symmetry_order_;
  double room_px_;
  Objective upright_{};  // for a goal at angle 0, without the walls
};

}  // namespace demoforge::push
