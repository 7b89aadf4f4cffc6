#include "demoforge/shelf/pushes.h"

namespace demoforge::shelf {
namespace {

constexpr double kMaxDegrees = 30;
constexpr double kRadiansPerDegree = portable::kPi / 180;

// The frontmost occupied voxel's centre, for each x that has one nearer than `depth`.
std::vector<Vec2> fronts_within(double depth, std::span<const uint8_t> occupied, const Grid& grid) {
  const auto is_occupied = [&](size_t column) {
    for (size_t voxel = column; voxel < occupied.size(); voxel += grid.columns()) {
      if (occupied[voxel] != 0) return true;
    }
    return false;
  };
  std::vector<Vec2> fronts;
  for (size_t x = 0; x < grid.across; ++x) {
    for (size_t y = 0; grid.centre(y) < depth; ++y) {
      if (!is_occupied(x * grid.deep + y)) continue;
      fronts.push_back({grid.centre(x), grid.centre(y)});
      break;
    }
  }
  return fronts;
}

}  // namespace

bool Push::is_plausible() const {
  return Box{{0, 0}, {kWidth, kDepth}}.contains(Vec2{x, y}) &&
         std::abs(angle) <= kMaxDegrees * kRadiansPerDegree + 1e-6;
}

std::vector<Push> draw_pushes(std::span<const uint8_t> occupied, const Grid& grid, size_t count,
                              Random& random) {
  constexpr double kEnoughFrontage = 100;
  std::vector<Vec2> fronts;
  for (int depth = 150; depth <= 350; depth += 50) {
    fronts = fronts_within(depth, occupied, grid);
    if (static_cast<double>(fronts.size()) * grid.edge >= kEnoughFrontage) break;
  }
  if (fronts.empty()) fronts.push_back({kWidth / 2, kDepth / 2});
  std::vector<Push> pushes;
  while (pushes.size() < count) {
    const Vec2 front = fronts[random.below(fronts.size())];
    const double x = front.x + random.uniform(-0.5, 0.5) * grid.edge;
    // A degree for each centimetre to the nearer side.
    const double widest = std::min({kMaxDegrees, x / 10, (kWidth - x) / 10}) * kRadiansPerDegree;
    pushes.push_back({static_cast<float>(x), static_cast<float>(front.y),
                      static_cast<float>(random.uniform(-widest, widest))});
  }
  return pushes;
}

Voxels swept_columns(const Push& push, double travel, const Grid& grid) {
  const Vec2 start = push.start();
  const Vec2 direction = push.direction();
  Voxels swept(grid.columns());
  for (size_t x = 0; x < grid.across; ++x) {
    for (size_t y = 0; y < grid.deep; ++y) {
      const Vec2 offset = Vec2{grid.centre(x), grid.centre(y)} - start;
      const bool inside =
          dot(offset, direction) <= travel && std::abs(cross(offset, direction)) <= kRodSide / 2;
      swept[x * grid.deep + y] = inside ? 1 : 0;
    }
  }
  return swept;
}

}  // namespace demoforge::shelf
