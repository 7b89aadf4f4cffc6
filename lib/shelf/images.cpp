#include "demoforge/shelf/images.h"

namespace demoforge::shelf {
namespace {

// The pixels whose rays may meet a prism.
struct Window {
  Window(const Prism& prism, const Camera& camera, int size) {
    Prism box = prism;
    box.half_sides = prism.half_sides + Vec2{prism.radius, prism.radius};
    Box image;
    for (const Vec2 corner : box.corners()) {
      for (const double z : {0.0, prism.height}) image.include(camera.project({corner, z}, size));
    }
    const auto pixel = [&](double along) { return std::clamp(static_cast<int>(along), 0, size); };
    left = pixel(image.low.x);
    right = pixel(image.high.x + 1);
    top = pixel(image.low.y);
    bottom = pixel(image.high.y + 1);
  }

  int left, right, top, bottom;
};

// To the inner face of the shelf that the ray meets, or 0 if it misses the opening.
double depth_of_shelf(Vec3 origin, Vec3 way) {
  const double opening = -origin.ground.y / way.ground.y;
  if (!Box{{0, 0}, {kWidth, kHeight}}.contains(Vec2{origin.ground.x, origin.z} +
                                               Vec2{way.ground.x, way.z} * opening)) {
    return 0;
  }
  const auto exit = [](double from, double along, double size) {
    return along == 0 ? HUGE_VAL : ((along > 0 ? size : 0) - from) / along;
  };
  return std::min({exit(origin.ground.x, way.ground.x, kWidth),
                   exit(origin.ground.y, way.ground.y, kDepth), exit(origin.z, way.z, kHeight)});
}

}  // namespace

Image render(std::span<const Object> scene, const Camera& camera, int size) {
  const auto pixels = static_cast<size_t>(size) * size;
  Image image{size, std::vector<float>(pixels), std::vector<uint8_t>(pixels)};
  for (int pixel = 0; pixel < size * size; ++pixel) {
    image.depth[pixel] = static_cast<float>(
        depth_of_shelf(camera.position, camera.ray(pixel / size, pixel % size, size)));
  }
  for (const Object& object : scene) {
    const Prism prism = Prism::of(object);
    const Window window(prism, camera, size);
    for (int row = window.top; row < window.bottom; ++row) {
      for (int column = window.left; column < window.right; ++column) {
        const auto depth = prism.first_hit(camera.position, camera.ray(row, column, size));
        float& nearest = image.depth[row * size + column];
        if (!depth || (nearest > 0 && *depth >= nearest)) continue;
        nearest = static_cast<float>(*depth);
        image.classes[row * size + column] = static_cast<uint8_t>(object.kind);
      }
    }
  }
  return image;
}

bool shows(std::span<const Prism> scene, size_t object, const Camera& camera) {
  const Window window(scene[object], camera, kFullImageSize);
  size_t blocker = 0;  // the last one is nearly always the next one too
  for (int row = window.top; row < window.bottom; ++row) {
    for (int column = window.left; column < window.right; ++column) {
      const Vec3 way = camera.ray(row, column, kFullImageSize);
      const auto depth = scene[object].first_hit(camera.position, way);
      if (!depth) continue;
      size_t tried = 0;
      while (scene[blocker].first_hit(camera.position, way).value_or(HUGE_VAL) >= *depth) {
        if (++tried == scene.size()) return true;
        blocker = (blocker + 1) % scene.size();
      }
    }
  }
  return false;
}

bool is_hidden(std::span<const Prism> scene, size_t object) {
  for (size_t camera = kCameras; camera-- > 0;) {  // the top row sees most
    if (shows(scene, object, camera_at(camera))) return false;
  }
  return true;
}

std::vector<size_t> hidden_objects(std::span<const Object> scene) {
  const std::vector<Prism> prisms = prisms_of(scene);
  std::vector<size_t> hidden;
  for (size_t object = 0; object < scene.size(); ++object) {
    if (is_hidden(prisms, object)) hidden.push_back(object);
  }
  return hidden;
}

Sight::Sight(const Image& image, const Camera& camera, const Grid& grid)
    : hit(grid.voxels()), empty(grid.voxels()), classes(grid.columns()) {
  const int size = image.size;
  for (int pixel = 0; pixel < size * size; ++pixel) {
    const double depth = image.depth[pixel];
    if (depth == 0) continue;
    const Vec3 way = camera.ray(pixel / size, pixel % size, size);
    const size_t column = grid.column_at(camera.position.ground + way.ground * depth);
    hit[grid.layer_at(camera.position.z + way.z * depth) * grid.columns() + column] = 1;
    const uint8_t kind = image.classes[pixel];
    if (kind != kNothing && kind < kKnownClasses) classes[column] = kind;
  }
  for (size_t column = 0; column < grid.columns(); ++column) {
    const Vec2 ground = grid.centre_of_column(column);
    for (size_t layer = 0; layer < grid.layers; ++layer) {
      const Vec3 centre = {ground, grid.centre(layer)};
      const Vec2 place = camera.project(centre, size);
      if (std::min(place.x, place.y) < 0 || std::max(place.x, place.y) >= size) continue;
      const float depth = image.depth[static_cast<int>(place.y) * size + static_cast<int>(place.x)];
      empty[layer * grid.columns() + column] = depth > camera.depth_of(centre) ? 1 : 0;
    }
  }
}

}  // namespace demoforge::shelf
