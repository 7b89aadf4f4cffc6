#pragma once

#include <array>

#include "demoforge/shelf/grid.h"

namespace demoforge::shelf {

inline constexpr size_t kCameraRows = 7;
inline constexpr size_t kCameraColumns = 14;
inline constexpr size_t kCameras = kCameraRows * kCameraColumns;
inline constexpr int kFullImageSize = 256;
// The tangent of half the field of view.
inline constexpr double kViewReach = kFullImageSize / 2.0 / 293.2;

struct Vec3 {
  Vec2 ground;
  double z = 0;
};

inline double dot(Vec3 a, Vec3 b) {
  return dot(a.ground, b.ground) + a.z * b.z;
}
inline Vec3 operator-(Vec3 a, Vec3 b) {
  return {a.ground - b.ground, a.z - b.z};
}

// A pinhole camera that faces the shelf's centre, upright.
struct Camera {
  explicit Camera(Vec3 place);

  // Through a pixel's centre, scaled so that distance along it is depth. Row 0 is the top.
  Vec3 ray(int row, int column, int image_size) const;
  // As (column, row), with fractions: the image spans 0 to image_size.
  Vec2 project(Vec3 point, int image_size) const;
  double depth_of(Vec3 point) const { return dot(point - position, forward); }

  Vec3 position, forward, right, up;
};

// Camera 14 r + c stands in row r from the bottom and column c from the left.
const Camera& camera_at(size_t index);

}  // namespace demoforge::shelf
