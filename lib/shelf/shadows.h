#pragma once

#include "demoforge/shelf/object.h"

// The vector kernels of visibility.cpp. Each row of columns is padded to a multiple of kRowUnit.
namespace demoforge::shelf {

inline constexpr size_t kRowUnit = 64;

// The ways, in the ground plane, from one column of cameras to each column of voxels.
struct Fan {
  size_t camera_column;
  std::vector<double> x, y;
  std::vector<double> length;
};

// Objects stand on the floor, so in a column each shadow reaches up from the floor too. For each
// camera of the fan, writes to that camera's row of `first` the lowest layer above all shadows.
void cast_shadows(const Fan& fan, std::span<const Prism> scene, const Grid& grid, uint8_t* first);

// Moves each value of `first` into its range.
void clamp_rows(std::span<uint8_t> first, const uint8_t* low, const uint8_t* high);

// For each layer and column, the number of cameras whose value in `rows` is at most the layer.
// The result's rows are padded.
Voxels count_at_most(std::span<const uint8_t> rows, size_t layers);

}  // namespace demoforge::shelf
