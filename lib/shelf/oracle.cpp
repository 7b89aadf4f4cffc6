#include "demoforge/shelf/oracle.h"

namespace demoforge::shelf {

bool is_visible(std::span<const Prism> scene, const Camera& camera, Vec3 point, double voxel_edge) {
  if (!Box{{0, 0}, {1, 1}}.contains(camera.project(point, 1))) return false;
  const Vec3 way = point - camera.position;
  const double end = 1 - voxel_edge / 2 / length(way.ground);
  return std::ranges::none_of(scene, [&](const Prism& prism) {
    return prism.first_hit(camera.position, way).value_or(HUGE_VAL) <= end;
  });
}

Voxels trace_each_voxel(std::span<const Prism> scene, const Camera& camera, const Grid& grid) {
  Voxels visible;
  for (size_t layer = 0; layer < grid.layers; ++layer) {
    for (size_t column = 0; column < grid.columns(); ++column) {
      const Vec3 centre = {grid.centre_of_column(column), grid.centre(layer)};
      visible.push_back(is_visible(scene, camera, centre, grid.edge) ? 1 : 0);
    }
  }
  return visible;
}

}  // namespace demoforge::shelf
