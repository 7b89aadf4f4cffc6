#include "demoforge/push/renderer.h"

#include "demoforge/core/profile.h"

namespace demoforge::push {
namespace {

constexpr float kGoalFillOpacity = 0.25F;
constexpr double kStrokeWidthPx = 3;  // of the arena
constexpr double kHeadingLengthPx = 28;

// A regular polygon with the circle's area.
std::vector<Vec2> circle(double radius) {
  const int corners = std::clamp(static_cast<int>(4 * radius), 16, 128);
  const double turn = portable::kTwoPi / corners;
  const double reach = radius * std::sqrt(turn / portable::sincos(turn).sine);
  std::vector<Vec2> points;
  for (int i = 0; i < corners; ++i) points.push_back(Rotation::by(i * turn).apply({reach, 0}));
  return points;
}

template <class Points, class Place>
void add_loop(Raster& raster, const Points& points, const Place& place) {
  Vec2 from = place(points.back());
  for (const Vec2 point : points) {
    const Vec2 to = place(point);
    raster.add_edge(from, to);
    from = to;
  }
}

}  // namespace

Renderer::Renderer(const glyph::Body& body, double pusher_radius_px, int size)
    : body_(body),
      size_(size),
      scale_(size / kArenaPx),
      raster_(size),
      pusher_outline_(circle(pusher_radius_px * scale_)) {}

void Renderer::add_glyph(const Pose& pose) {
  const Frame frame(pose);
  for (const glyph::Ring& ring : body_.rings) {
    add_loop(raster_, ring.points, [&](Vec2 point) { return frame.to_world(point) * scale_; });
  }
}

void Renderer::add_stroke(Vec2 from, Vec2 to) {
  const Vec2 aside = perpendicular(normalized(to - from)) * (kStrokeWidthPx / 2);
  add_loop(raster_, std::array{from - aside, to - aside, to + aside, from + aside},
           [&](Vec2 point) { return point * scale_; });
}

void Renderer::draw_background(const Pose& goal) {
  background_.resize(frame_bytes());
  for (size_t i = 0; i < background_.size(); i += 3)
    std::ranges::copy(kPaperColour, &background_[i]);
  add_glyph(goal);
  raster_.paint(background_, kGoalColour, kGoalFillOpacity);
  const Frame frame(goal);
  glyph::for_each_edge(body_.rings, [&](Vec2 from, Vec2 to) {
    add_stroke(frame.to_world(from), frame.to_world(to));
  });
  add_stroke(goal.position, frame.to_world({kHeadingLengthPx, 0}));
  raster_.paint(background_, kGoalColour);
  drawn_goal_ = goal;
}

void Renderer::draw(const Observation& observation, std::span<uint8_t> frame) {
  const Stage stage("render");
  if (drawn_goal_ != observation.goal()) draw_background(observation.goal());
  std::ranges::copy(background_, frame.begin());
  add_glyph(observation.glyph());
  raster_.paint(frame, kGlyphColour);
  const Vec2 centre = observation.pusher() * scale_;
  add_loop(raster_, pusher_outline_, [&](Vec2 point) { return centre + point; });
  raster_.paint(frame, kPusherColour);
}

}  // namespace demoforge::push
