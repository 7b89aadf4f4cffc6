#pragma once

#include "demoforge/shelf/object.h"

// The definition of visibility, one ray for each voxel. Tests and benchmarks compare with it.
namespace demoforge::shelf {

// Whether the point is in the camera's view, and the way to it is clear until half a voxel before
// it, as measured in the ground plane.
bool is_visible(std::span<const Prism> scene, const Camera& camera, Vec3 point, double voxel_edge);

Voxels trace_each_voxel(std::span<const Prism> scene, const Camera& camera, const Grid& grid);

}  // namespace demoforge::shelf
