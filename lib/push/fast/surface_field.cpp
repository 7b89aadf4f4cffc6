#include "demoforge/push/fast/surface_field.h"

namespace demoforge::push {

SurfaceField::SurfaceField(const std::vector<glyph::Ring>& rings, double reach_px)
    : box_(glyph::bounds(rings).grown(reach_px + 2)), width_(static_cast<int>(box_.size().x) + 1) {
  const size_t count = static_cast<size_t>(width_) * (static_cast<size_t>(box_.size().y) + 1);
  const auto centre_of = [&](int x, int y) { return box_.low + Vec2{x + 0.5, y + 0.5}; };

  std::vector<Vec2> from_surface(count, Vec2{reach_px, 0});
  glyph::for_each_edge(rings, [&](Vec2 a, Vec2 b) {
    Box near;
    near.include(a - box_.low);
    near.include(b - box_.low);
    near = near.grown(reach_px);
    for (int y = static_cast<int>(near.low.y); y <= near.high.y; ++y) {
      for (int x = static_cast<int>(near.low.x); x <= near.high.x; ++x) {
        const Vec2 offset = centre_of(x, y) - nearest_on_segment(centre_of(x, y), a, b);
        Vec2& best = from_surface[y * width_ + x];
        if (dot(offset, offset) < dot(best, best)) best = offset;
      }
    }
  });

  cells_.reserve(count);
  for (int i = 0; i < static_cast<int>(count); ++i) {
    const double distance = length(from_surface[i]);
    const Vec2 normal = from_surface[i] == Vec2{reach_px, 0} ? Vec2{} : normalized(from_surface[i]);
    const double offset = distance - dot(normal, centre_of(i % width_, i / width_));
    cells_.push_back(
        {static_cast<float>(normal.x), static_cast<float>(normal.y), static_cast<float>(offset)});
  }
}

std::vector<int> SurfaceField::clear_ways(std::span<const Vec2> starts, Vec2 end,
                                          double clearance_px) const {
  constexpr double kMinStridePx = 3;
  struct Ray {
    Vec2 point;
    Vec2 direction;
    double left_px;
    int index;
  };
  std::vector<Ray> rays(starts.size());
  for (size_t i = 0; i < rays.size(); ++i) {
    rays[i] = {starts[i], normalized(end - starts[i]), length(end - starts[i]),
               static_cast<int>(i)};
  }
  // The rays advance in turn and without branches, since each stride waits on a read.
  std::vector<int> clear(rays.size() + 1);
  size_t cleared = 0;
  for (size_t active = rays.size(); active > 0;) {
    size_t kept = 0;
    for (const Ray ray : std::span(rays).first(active)) {
      const double room = distance_px(ray.point) - clearance_px;
      const double stride = std::max(room, kMinStridePx);
      const Vec2 next = ray.point + ray.direction * stride;
      const Vec2 margin = {std::min(next.x - box_.low.x, box_.high.x - next.x),
                           std::min(next.y - box_.low.y, box_.high.y - next.y)};
      const int free = room >= 0 ? 1 : 0;
      const int goes_on = std::min({ray.left_px - stride, margin.x, margin.y}) > 0 ? 1 : 0;
      rays[kept] = {next, ray.direction, ray.left_px - stride, ray.index};
      kept += free & goes_on;
      clear[cleared] = ray.index;
      cleared += free & (1 - goes_on);
    }
    active = kept;
  }
  clear.resize(cleared);
  return clear;
}

}  // namespace demoforge::push
