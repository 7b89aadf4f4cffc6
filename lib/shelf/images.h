#pragma once

#include "demoforge/shelf/object.h"

namespace demoforge::shelf {

// Row by row, from the top.
struct Image {
  int size;
  std::vector<float> depth;      // along the camera's axis; 0 where the pixel misses the shelf
  std::vector<uint8_t> classes;  // kNothing for the shelf itself
};

Image render(std::span<const Object> scene, const Camera& camera, int size);

// Whether the object is the first hit of some pixel, at full size.
bool shows(std::span<const Prism> scene, size_t object, const Camera& camera);
// Whether no camera shows it.
bool is_hidden(std::span<const Prism> scene, size_t object);
std::vector<size_t> hidden_objects(std::span<const Object> scene);

// What one image tells of the voxels.
struct Sight {
  Sight(const Image& image, const Camera& camera, const Grid& grid);

  Voxels hit;      // 1 where a pixel's first hit lies, on the shelf too
  Voxels empty;    // 1 where the pixel that holds the centre reaches past it
  Voxels classes;  // for each column: that of a hit in it, if it is of a known class
};

}  // namespace demoforge::shelf
