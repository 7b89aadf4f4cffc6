#pragma once

#include <cstdint>
#include <vector>

#include "demoforge/core/geometry.h"

// The shelf, in millimetres from its front left bottom corner: x right, y inward, z up.
namespace demoforge::shelf {

inline constexpr double kWidth = 600;
inline constexpr double kDepth = 400;
inline constexpr double kHeight = 300;

// A value for each voxel, ordered (z, x, y), or for each column, ordered (x, y).
using Voxels = std::vector<uint8_t>;

struct Grid {
  // Throws InputError unless the edge divides the shelf and is at least 5 mm.
  explicit Grid(int edge_mm);

  size_t columns() const { return across * deep; }
  size_t voxels() const { return layers * columns(); }
  double centre(size_t index) const { return (static_cast<double>(index) + 0.5) * edge; }
  Vec2 centre_of_column(size_t column) const {
    return {centre(column / deep), centre(column % deep)};
  }
  // A point outside the shelf belongs to the nearest column or layer.
  size_t column_at(Vec2 point) const { return cell(point.x, across) * deep + cell(point.y, deep); }
  size_t layer_at(double z) const { return cell(z, layers); }

  double edge;
  size_t layers, across, deep;

 private:
  size_t cell(double along, size_t count) const {
    return static_cast<size_t>(std::clamp(along / edge, 0.0, static_cast<double>(count - 1)));
  }
};

}  // namespace demoforge::shelf
