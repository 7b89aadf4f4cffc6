#include "demoforge/shelf/camera.h"

namespace demoforge::shelf {

Camera::Camera(Vec3 place) : position(place) {
  const Vec3 way = Vec3{{kWidth / 2, kDepth / 2}, kHeight / 2} - place;
  const Vec2 heading = normalized(way.ground);
  const Vec2 slope = normalized({length(way.ground), way.z});
  forward = {heading * slope.x, slope.y};
  right = {{heading.y, -heading.x}, 0};
  up = {heading * -slope.y, slope.x};
}

Vec3 Camera::ray(int row, int column, int image_size) const {
  const double aside = ((2.0 * column + 1) / image_size - 1) * kViewReach;
  const double above = (1 - (2.0 * row + 1) / image_size) * kViewReach;
  return {forward.ground + right.ground * aside + up.ground * above, forward.z + up.z * above};
}

Vec2 Camera::project(Vec3 point, int image_size) const {
  const Vec3 way = point - position;
  const double scale = 1 / (dot(way, forward) * kViewReach);
  return Vec2{1 + dot(way, right) * scale, 1 - dot(way, up) * scale} * (image_size / 2.0);
}

const Camera& camera_at(size_t index) {
  static const std::vector<Camera> cameras = [] {
    std::vector<Camera> all;
    for (int row = 0; row < static_cast<int>(kCameraRows); ++row) {
      for (int column = 0; column < static_cast<int>(kCameraColumns); ++column) {
        all.emplace_back(Vec3{{kWidth * column / (kCameraColumns - 1), -500}, 30.0 + 40 * row});
      }
    }
    return all;
  }();
  return cameras.at(index);
}

}  // namespace demoforge::shelf
