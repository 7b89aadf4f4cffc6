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

bool SurfaceField::is_clear(Vec2 from, Vec2 to, double clearance_px) const {
  constexpr double kMinStridePx = 3;
  const double total = length(to - from);
  const Vec2 direction = normalized(to - from);
  for (double along = 0; along < total;) {
    const Vec2 point = from + direction * along;
    if (!box_.contains(point)) break;
    const double room = distance_px(point) - clearance_px;
    if (room < 0) return false;
    along += std::max(room, kMinStridePx);
  }
  return true;
}

}  // namespace demoforge::push
