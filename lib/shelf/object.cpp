#include "demoforge/shelf/object.h"

namespace demoforge::shelf {
namespace {

constexpr std::array<std::array<float, 3>, kMilk> kSizes = {{{102, 102, 140},
                                                             {164, 72, 213},
                                                             {93, 45, 176},
                                                             {96, 58, 191},
                                                             {102, 68, 251},
                                                             {68, 68, 102},
                                                             {86, 86, 34},
                                                             {39, 90, 114},
                                                             {30, 73, 89},
                                                             {102, 58, 84},
                                                             {53, 51, 78},
                                                             {75, 75, 242},
                                                             {119, 61, 97},
                                                             {70, 70, 230}}};

// The part of a ray that is inside a solid, as it is narrowed down.
struct Stretch {
  double enter = 0;
  double leave = HUGE_VAL;

  void keep_between(double from, double way, double low, double high) {
    if (way == 0) {
      if (from < low || from > high) leave = -1;
      return;
    }
    const double first = (low - from) / way;
    const double second = (high - from) / way;
    enter = std::max(enter, std::min(first, second));
    leave = std::min(leave, std::max(first, second));
  }
};

// Whether one of a's two axes keeps b's corners apart from it.
bool separates(const Prism& a, const Prism& b) {
  Box box;
  for (const Vec2 corner : b.corners()) box.include(a.rotation.undo(corner - a.centre));
  return box.low.x > a.half_sides.x || box.high.x < -a.half_sides.x || box.low.y > a.half_sides.y ||
         box.high.y < -a.half_sides.y;
}

}  // namespace

Object Object::of(Kind kind) {
  const auto [side_x, side_y, height] = kSizes.at(kind - 1);
  return {static_cast<float>(kind), side_x, side_y, height, 0, 0, 0};
}

bool Object::is_round() const {
  const auto known = static_cast<Kind>(kind);
  return known == kCoffee || known == kSoup || known == kTuna || known == kChips;
}

bool Object::is_plausible() const {
  if (!(kind >= 1 && kind <= static_cast<float>(kMilk)) || kind != std::floor(kind)) return false;
  const Object usual = of(static_cast<Kind>(kind));
  const auto is_near = [](float side, float usual_side) {
    return std::abs(side / usual_side - 1) < 0.21;
  };
  return is_near(side_x, usual.side_x) && is_near(side_y, usual.side_y) && height == usual.height &&
         Box{{0, 0}, {kWidth, kDepth}}.contains(Vec2{x, y}) && std::abs(yaw) < 100;
}

Prism Prism::of(const Object& object) {
  if (object.is_round()) return {{object.x, object.y}, {}, {}, object.side_x / 2, object.height};
  return {{object.x, object.y},
          Rotation::by(object.yaw),
          Vec2{object.side_x, object.side_y} * 0.5,
          0,
          object.height};
}

std::array<Vec2, 4> Prism::corners() const {
  const Vec2 first = rotation.apply(half_sides);
  const Vec2 second = rotation.apply({half_sides.x, -half_sides.y});
  return {centre + first, centre + second, centre - first, centre - second};
}

Box Prism::bounds() const {
  Box box;
  for (const Vec2 corner : corners()) box.include(corner);
  return box.grown(radius);
}

double Prism::distance_to(Vec2 point) const {
  const Vec2 local = rotation.undo(point - centre);
  return std::max(length(local - Box{half_sides * -1, half_sides}.clamp(local)) - radius, 0.0);
}

std::optional<double> Prism::first_hit(Vec3 origin, Vec3 way) const {
  const Vec2 from = rotation.undo(origin.ground - centre);
  const Vec2 along = rotation.undo(way.ground);
  Stretch inside;
  if (radius > 0) {
    const double squared = dot(along, along);
    const double slack = radius * radius * squared - cross(from, along) * cross(from, along);
    if (slack < 0) return std::nullopt;
    inside.keep_between(dot(from, along), squared, -std::sqrt(slack), std::sqrt(slack));
  } else {
    inside.keep_between(from.x, along.x, -half_sides.x, half_sides.x);
    inside.keep_between(from.y, along.y, -half_sides.y, half_sides.y);
  }
  if (inside.enter > inside.leave) return std::nullopt;
  inside.keep_between(origin.z, way.z, 0, height);
  if (inside.enter > inside.leave) return std::nullopt;
  return inside.enter;
}

std::vector<Prism> prisms_of(std::span<const Object> scene) {
  std::vector<Prism> prisms;
  for (const Object& object : scene) prisms.push_back(Prism::of(object));
  return prisms;
}

double gap_between(const Prism& a, const Prism& b) {
  if (!separates(a, b) && !separates(b, a)) return 0;
  double gap = HUGE_VAL;
  for (const Vec2 corner : a.corners()) gap = std::min(gap, b.distance_to(corner) - a.radius);
  for (const Vec2 corner : b.corners()) gap = std::min(gap, a.distance_to(corner) - b.radius);
  return std::max(gap, 0.0);
}

Voxels classes_of(std::span<const Object> scene, const Grid& grid) {
  Voxels classes(grid.voxels());
  for (const Object& object : scene) {
    const Prism prism = Prism::of(object);
    const Box bounds = prism.bounds();
    const size_t last = grid.column_at(bounds.high);
    for (size_t column = grid.column_at(bounds.low); column <= last; ++column) {
      if (prism.distance_to(grid.centre_of_column(column)) > 0) continue;
      for (size_t layer = 0; grid.centre(layer) <= prism.height; ++layer) {
        classes[layer * grid.columns() + column] = static_cast<uint8_t>(object.kind);
      }
    }
  }
  return classes;
}

}  // namespace demoforge::shelf
