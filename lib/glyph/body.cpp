#include "demoforge/glyph/body.h"

namespace demoforge::glyph {

double signed_area(const std::vector<Vec2>& loop) {
  double twice = 0;
  for (size_t i = 0; i < loop.size(); ++i) twice += cross(loop[i], loop[(i + 1) % loop.size()]);
  return twice / 2;
}

double area(const std::vector<Ring>& rings) {
  double sum = 0;
  for (const Ring& ring : rings) sum += signed_area(ring.points);
  return sum;
}

double area(const std::vector<Triangle>& triangles) {
  double twice = 0;
  for (const auto& [a, b, c] : triangles) twice += std::abs(cross(b - a, c - a));
  return twice / 2;
}

Vec2 centroid(const std::vector<Ring>& rings) {
  Vec2 sum;
  for_each_edge(rings, [&](Vec2 a, Vec2 b) { sum = sum + (a + b) * cross(a, b); });
  return sum * (1 / (6 * area(rings)));
}

double moment_per_mass(const std::vector<Ring>& rings) {
  double sum = 0;
  for_each_edge(rings,
                [&](Vec2 a, Vec2 b) { sum += cross(a, b) * (dot(a, a) + dot(a, b) + dot(b, b)); });
  return sum / (12 * area(rings));
}

size_t vertex_count(const std::vector<Ring>& rings) {
  size_t count = 0;
  for (const Ring& ring : rings) count += ring.points.size();
  return count;
}

double radius(const std::vector<Ring>& rings) {
  double squared = 0;
  for_each_edge(rings, [&](Vec2 a, Vec2 /*b*/) { squared = std::max(squared, dot(a, a)); });
  return std::sqrt(squared);
}

Box bounds(const std::vector<Ring>& rings, const Pose& pose) {
  const Frame frame(pose);
  Box box;
  for_each_edge(rings, [&](Vec2 a, Vec2 /*b*/) { box.include(frame.to_world(a)); });
  return box;
}

double signed_distance(const std::vector<Ring>& rings, Vec2 point) {
  double squared = HUGE_VAL;
  bool inside = false;
  for_each_edge(rings, [&](Vec2 a, Vec2 b) {
    const Vec2 offset = point - nearest_on_segment(point, a, b);
    squared = std::min(squared, dot(offset, offset));
    const bool spans = (a.y > point.y) != (b.y > point.y);
    if (spans && (cross(b - a, point - a) > 0) == (b.y > a.y)) inside = !inside;
  });
  return inside ? -std::sqrt(squared) : std::sqrt(squared);
}

}  // namespace demoforge::glyph
