#pragma once

#include <array>
#include <string>
#include <vector>

#include "demoforge/core/geometry.h"

namespace demoforge::glyph {

inline constexpr size_t kMaxVertices = 4096;

// A closed loop, its first point not repeated. Outer rings have positive area, holes negative.
struct Ring {
  int part = 0;  // which separate piece of the glyph
  bool hole = false;
  std::vector<Vec2> points;
};

using Triangle = std::array<Vec2, 3>;

// A glyph as one rigid body of uniform density, in pixels, with y down and the centroid at 0.
struct Body {
  char32_t character = 0;
  std::string font_outlines_sha256;
  std::vector<Ring> rings;
  std::vector<Triangle> triangles;  // engines add them in this order, which shapes the motion
  double mass = 0;
  double moment = 0;  // about the centroid, in mass x px^2
};

template <class Visit>
void for_each_edge(const std::vector<Ring>& rings, const Visit& visit) {
  for (const Ring& ring : rings) {
    Vec2 from = ring.points.back();
    for (const Vec2 to : ring.points) {
      visit(from, to);
      from = to;
    }
  }
}

double signed_area(const std::vector<Vec2>& loop);
double area(const std::vector<Ring>& rings);
double area(const std::vector<Triangle>& triangles);
Vec2 centroid(const std::vector<Ring>& rings);
// The moment of inertia about the origin, for a unit of mass.
double moment_per_mass(const std::vector<Ring>& rings);
size_t vertex_count(const std::vector<Ring>& rings);

// The greatest distance from the origin.
double radius(const std::vector<Ring>& rings);
Box bounds(const std::vector<Ring>& rings, const Pose& pose = {});
// The distance to the outline, negative inside the glyph.
double signed_distance(const std::vector<Ring>& rings, Vec2 point);

}  // namespace demoforge::glyph
