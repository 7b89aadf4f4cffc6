#pragma once

#include <algorithm>
#include <cmath>

#include "demoforge/core/portable_math.h"

namespace demoforge {

struct Vec2 {
  double x = 0;
  double y = 0;

  bool operator==(const Vec2&) const = default;
};

inline Vec2 operator+(Vec2 a, Vec2 b) {
  return {a.x + b.x, a.y + b.y};
}
inline Vec2 operator-(Vec2 a, Vec2 b) {
  return {a.x - b.x, a.y - b.y};
}
inline Vec2 operator*(Vec2 a, double factor) {
  return {a.x * factor, a.y * factor};
}
inline double dot(Vec2 a, Vec2 b) {
  return a.x * b.x + a.y * b.y;
}
inline double cross(Vec2 a, Vec2 b) {
  return a.x * b.y - a.y * b.x;
}
inline double length(Vec2 a) {
  return std::sqrt(dot(a, a));
}
// A quarter turn from +x towards +y.
inline Vec2 perpendicular(Vec2 a) {
  return {-a.y, a.x};
}
inline Vec2 normalized(Vec2 a) {
  const double size = length(a);
  return size > 0 ? a * (1 / size) : Vec2{1, 0};
}
inline Vec2 cap_length(Vec2 a, double limit) {
  const double size = length(a);
  return size > limit ? a * (limit / size) : a;
}

inline Vec2 nearest_on_segment(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 along = to - from;
  const double squared_length = dot(along, along);
  if (squared_length == 0) return from;
  return from + along * std::clamp(dot(point - from, along) / squared_length, 0.0, 1.0);
}

struct Rotation {
  double cosine = 1;
  double sine = 0;

  static Rotation by(double radians) {
    const portable::SineCosine both = portable::sincos(radians);
    return {both.cosine, both.sine};
  }
  Vec2 apply(Vec2 a) const { return {cosine * a.x - sine * a.y, sine * a.x + cosine * a.y}; }
  Vec2 undo(Vec2 a) const { return {cosine * a.x + sine * a.y, cosine * a.y - sine * a.x}; }
};

struct Pose {
  Vec2 position;
  double angle = 0;  // radians; clockwise on a screen whose y points down

  bool operator==(const Pose&) const = default;
};

// A pose, ready to carry points between a body's frame and the world.
struct Frame {
  explicit Frame(const Pose& pose) : origin(pose.position), rotation(Rotation::by(pose.angle)) {}

  Vec2 to_world(Vec2 local) const { return origin + rotation.apply(local); }
  Vec2 to_local(Vec2 world) const { return rotation.undo(world - origin); }

  Vec2 origin;
  Rotation rotation;
};

struct Box {
  Vec2 low{HUGE_VAL, HUGE_VAL};
  Vec2 high{-HUGE_VAL, -HUGE_VAL};

  void include(Vec2 point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  bool contains(Vec2 point) const {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
  }
  bool contains(const Box& other) const { return contains(other.low) && contains(other.high); }
  Vec2 clamp(Vec2 point) const {
    return {std::max(low.x, std::min(point.x, high.x)), std::max(low.y, std::min(point.y, high.y))};
  }
  Box grown(double margin) const {
    return {low - Vec2{margin, margin}, high + Vec2{margin, margin}};
  }
  Vec2 size() const { return high - low; }
};

}  // namespace demoforge
