#pragma once

#include <array>

#include "demoforge/push/world.h"

namespace demoforge::push {

// One row of `observations`. Angles are in [0, 2 pi).
struct Observation {
  float pusher_x, pusher_y;
  float glyph_x, glyph_y, glyph_angle;
  float goal_x, goal_y, goal_angle;

  static Observation of(const State& state, const Pose& goal) {
    const auto narrow = [](double value) { return static_cast<float>(value); };
    const auto angle = [](double radians) {
      const auto wrapped = static_cast<float>(portable::wrap_angle(radians));
      return wrapped < portable::kTwoPi ? wrapped : 0.0F;  // rounding can reach a full turn
    };
    return {narrow(state.pusher.x),         narrow(state.pusher.y),
            narrow(state.glyph.position.x), narrow(state.glyph.position.y),
            angle(state.glyph.angle),       narrow(goal.position.x),
            narrow(goal.position.y),        angle(goal.angle)};
  }

  Vec2 pusher() const { return {pusher_x, pusher_y}; }
  Pose glyph() const { return {{glyph_x, glyph_y}, glyph_angle}; }
  Pose goal() const { return {{goal_x, goal_y}, goal_angle}; }
  bool operator==(const Observation&) const = default;
};

// The largest difference in any column, in pixels or radians.
inline double difference(const Observation& a, const Observation& b) {
  const auto apart = [](double x, double y) { return std::abs(x - y); };
  return std::max({apart(a.pusher_x, b.pusher_x), apart(a.pusher_y, b.pusher_y),
                   apart(a.glyph_x, b.glyph_x), apart(a.glyph_y, b.glyph_y),
                   apart(a.goal_x, b.goal_x), apart(a.goal_y, b.goal_y),
                   std::abs(portable::angle_difference(a.glyph_angle, b.glyph_angle)),
                   std::abs(portable::angle_difference(a.goal_angle, b.goal_angle))});
}

inline Vec2 target_of(Action action) {
  return {action[0], action[1]};
}

}  // namespace demoforge::push
