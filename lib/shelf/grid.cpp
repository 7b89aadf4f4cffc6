#include "demoforge/shelf/grid.h"

#include "demoforge/core/error.h"

namespace demoforge::shelf {

Grid::Grid(int edge_mm) : edge(edge_mm) {
  constexpr int kFinestEdge = 5;
  if (edge_mm < kFinestEdge) {
    throw InputError("voxel_mm: {} gives too large a grid; the finest is {}, with 576,000 voxels",
                     edge_mm, kFinestEdge);
  }
  if (100 % edge_mm != 0) {
    throw InputError("voxel_mm: {} does not divide the shelf; choose 5, 10, 20, 25, 50 or 100",
                     edge_mm);
  }
  layers = static_cast<size_t>(kHeight / edge);
  across = static_cast<size_t>(kWidth / edge);
  deep = static_cast<size_t>(kDepth / edge);
}

}  // namespace demoforge::shelf
