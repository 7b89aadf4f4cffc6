#pragma once

#include "demoforge/core/random.h"
#include "demoforge/shelf/object.h"

namespace demoforge::shelf {

inline constexpr double kRodLength = 250;
inline constexpr double kRodSide = 30;
inline constexpr double kRodHeight = 100;  // of its axis

// One row of `pushes`. A rod's tip comes from 50 mm before the shelf to 150 mm past the contact.
struct Push {
  float x, y;   // of the contact
  float angle;  // radians to the left of straight in

  Vec2 direction() const { return Rotation::by(angle).apply({0, 1}); }
  double approach() const { return (y + 50) / direction().y; }
  Vec2 start() const { return Vec2{x, y} - direction() * approach(); }
  double full_travel() const { return approach() + 150; }
  // Whether its contact is on the shelf, and its angle within 30 degrees.
  bool is_plausible() const;
};

// At the fronts of what is occupied, which is any voxel that is not 0.
std::vector<Push> draw_pushes(std::span<const uint8_t> occupied, const Grid& grid, size_t count,
                              Random& random);

// 1 for each column that the rod passes through, if its tip travels that far.
Voxels swept_columns(const Push& push, double travel, const Grid& grid);

}  // namespace demoforge::shelf
