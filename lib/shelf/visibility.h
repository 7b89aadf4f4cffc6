#pragma once

#include "demoforge/shelf/object.h"

namespace demoforge::shelf {

// Which voxels each of the cameras sees, as oracle.h defines it. In each column a camera sees one
// run of layers.
class Visibility {
 public:
  Visibility(std::span<const Prism> scene, const Grid& grid);

  // The run is [first, end).
  std::span<const uint8_t> first(size_t camera) const;
  std::span<const uint8_t> end(size_t camera) const;

  // Adds 1 to each voxel that the camera sees.
  void add_seen(size_t camera, std::span<uint8_t> counts) const;
  // For each voxel, how many cameras see it.
  Voxels counts() const;
  // For each camera, the sum of `weights` over the voxels that it sees.
  std::array<float, kCameras> sum_seen(std::span<const float> weights) const;

 private:
  struct Rig;
  const Rig* rig_;
  Voxels first_;
};

}  // namespace demoforge::shelf
