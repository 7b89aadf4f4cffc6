#pragma once

#include <span>
#include <vector>

#include "demoforge/glyph/body.h"

namespace demoforge::push {

// For each pixel round a glyph, the tangent line of the nearest surface.
class SurfaceField {
 public:
  // The distance from a point p is normal . p + offset. Beyond the field's reach the normal is
  // zero, and the distance reads as the reach.
  struct Cell {
    float normal_x;
    float normal_y;
    float offset_px;

    Vec2 normal() const { return {normal_x, normal_y}; }
    double distance_px(Vec2 point) const { return dot(normal(), point) + offset_px; }
  };

  SurfaceField(const std::vector<glyph::Ring>& rings, double reach_px);

  const Cell& at(Vec2 point) const {
    const Vec2 inside = box_.clamp(point) - box_.low;
    return cells_[static_cast<int>(inside.y) * width_ + static_cast<int>(inside.x)];
  }
  double distance_px(Vec2 point) const { return at(point).distance_px(point); }

  // Which of the ways from `starts`, in the field, to `end` stay `clearance_px` from the glyph.
  std::vector<int> clear_ways(std::span<const Vec2> starts, Vec2 end, double clearance_px) const;

  // A cell's index is floor(y - box.low.y) * width + floor(x - box.low.x).
  const Box& box() const { return box_; }
  int width() const { return width_; }
  const Cell* cells() const { return cells_.data(); }

 private:
  Box box_;
  int width_;
  std::vector<Cell> cells_;
};

}  // namespace demoforge::push
