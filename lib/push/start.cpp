#include "demoforge/push/start.h"

namespace demoforge::push {
namespace {

constexpr Box kGlyphArea = {{60, 60}, {580, 580}};
constexpr Box kPusherArea = {{44, 44}, {596, 596}};
constexpr double kPusherGapPx = 4;

Vec2 sample_point(const Box& box, Random& random) {
  return {random.uniform(box.low.x, box.high.x), random.uniform(box.low.y, box.high.y)};
}

Pose sample_position(const glyph::Body& body, double angle, Random& random) {
  const Box extent = glyph::bounds(body.rings, {{}, angle});
  return {sample_point({kGlyphArea.low - extent.low, kGlyphArea.high - extent.high}, random),
          angle};
}

}  // namespace

Start sample_start(const Shape& shape, const Rules& rules, const GoalChoice& goal, Random& random) {
  const double goal_angle = goal.degrees
                                ? portable::wrap_angle(*goal.degrees * (portable::kPi / 180))
                                : random.uniform(0, portable::kTwoPi);
  Start start;
  start.goal = goal.anywhere ? sample_position(shape.body, goal_angle, random)
                             : Pose{kArenaCentre, goal_angle};
  do {
    start.glyph = sample_position(shape.body, random.uniform(0, portable::kTwoPi), random);
  } while (shape.coverage(start.glyph, start.goal) >= rules.success_coverage);

  const Frame frame(start.glyph);
  do {
    start.pusher = sample_point(kPusherArea, random);
  } while (glyph::signed_distance(shape.body.rings, frame.to_local(start.pusher)) <
           rules.physics.pusher_radius_px + kPusherGapPx);
  return start;
}

}  // namespace demoforge::push
