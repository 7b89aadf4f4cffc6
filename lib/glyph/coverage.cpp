#include "demoforge/glyph/coverage.h"

#include <span>
#include <utility>

// A polygon is the signed sum of the regions under its edges, so the area that two polygons share
// is -1/2 of the signed sum, over pairs of edges, of the area between them. Unlike clipping, that
// is continuous in the poses: coinciding edges, the usual case at the goal, need no special care.
namespace demoforge::glyph {
namespace {

constexpr size_t kStrips = 64;

}  // namespace

Coverage::Edge::Edge(Vec2 from, Vec2 to) : sign(from.x < to.x ? 1 : -1) {
  if (sign < 0) std::swap(from, to);
  left = from.x;
  right = to.x;
  left_y = from.y;
  slope = right - left > 1e-100 ? (to.y - from.y) / (right - left) : 0;
}

Coverage::Coverage(std::vector<Ring> rings)
    : rings_(std::move(rings)),
      area_(area(rings_)),
      radius_(radius(rings_)),
      box_(bounds(rings_)),
      first_edge_of_strip_(kStrips + 1),
      entering_(kStrips) {
  for_each_edge(rings_, [&](Vec2 from, Vec2 to) {
    if (from.x != to.x) edges_.emplace_back(from, to);
  });
  std::ranges::stable_sort(edges_, {}, &Edge::left);
  for (const Edge& edge : edges_) {
    for (size_t strip = strip_of(edge.left) + 1; strip <= kStrips; ++strip) {
      ++first_edge_of_strip_[strip];
      if (strip <= strip_of(edge.right)) entering_[strip].push_back(edge);
    }
  }
}

size_t Coverage::strip_of(double x) const {
  const double strip = (x - box_.low.x) / box_.size().x * kStrips;
  return static_cast<size_t>(std::clamp(strip, 0.0, kStrips - 1.0));
}

double Coverage::operator()(const Pose& pose, const Pose& goal) const {
  if (!(length(pose.position - goal.position) < 2 * radius_)) return 0;
  const Frame frame({Frame(goal).to_local(pose.position), pose.angle - goal.angle});
  double sum = 0;
  for_each_edge(rings_, [&](Vec2 from, Vec2 to) {
    const Edge moved(frame.to_world(from), frame.to_world(to));
    if (moved.right <= box_.low.x || moved.left >= box_.high.x) return;
    const auto add_area_to = [&](const Edge& fixed) {
      const double left = std::max(moved.left, fixed.left);
      const double right = std::min(moved.right, fixed.right);
      if (right <= left) return;
      const double first = moved.y_at(left) - fixed.y_at(left);
      const double last = moved.y_at(right) - fixed.y_at(right);
      const double twice_mean_gap = first * last >= 0
                                        ? std::abs(first + last)
                                        : (first * first + last * last) / std::abs(first - last);
      sum += moved.sign * fixed.sign * twice_mean_gap * (right - left);
    };
    const size_t strip = strip_of(moved.left);
    for (const Edge& fixed : entering_[strip]) add_area_to(fixed);
    for (const Edge& fixed : std::span(edges_).subspan(first_edge_of_strip_[strip])) {
      if (fixed.left >= moved.right) break;
      add_area_to(fixed);
    }
  });
  // Where the glyphs are apart, the terms cancel to rounding error.
  const double share = -sum / (4 * area_);
  return share < 1e-12 ? 0 : std::min(share, 1.0);
}

int Coverage::symmetry_order(double overlap) const {
  const auto fits = [&](double turn) { return (*this)({{}, turn}, {}) >= overlap; };
  if (!fits(portable::kPi)) return 1;
  return fits(portable::kPi / 2) ? 4 : 2;
}

}  // namespace demoforge::glyph
