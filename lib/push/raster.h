#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "demoforge/core/geometry.h"

namespace demoforge::push {

using Colour = std::array<uint8_t, 3>;

// Fills polygons on a square RGB image, by the exact share of each pixel that they cover. Edges may
// come in any order, and may lie outside the image.
class Raster {
 public:
  explicit Raster(int size);

  // In pixels. Outer rings run so that their area is positive.
  void add_edge(Vec2 from, Vec2 to);
  // Blends what the edges enclose into `image`, and forgets them.
  void paint(std::span<uint8_t> image, Colour colour, float opacity = 1);

 private:
  void add_within_row(int row, double x_a, double x_b, double height);

  int size_;
  // Along each row, how the covered share changes from one pixel to the next.
  std::vector<float> changes_;
  Box touched_;
};

}  // namespace demoforge::push
