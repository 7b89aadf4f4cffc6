#include "demoforge/shelf/visibility.h"

#include <map>
#include <mutex>

#include "demoforge/core/profile.h"
#include "demoforge/shelf/shadows.h"

namespace demoforge::shelf {
namespace {

// The layers [low, high) of a column that lie inside a camera's view.
std::pair<uint8_t, uint8_t> layers_in_view(const Camera& camera, Vec2 ground, const Grid& grid) {
  double lowest = 0;
  double highest = kHeight;
  for (const Vec3 axis : {camera.right, camera.up}) {
    for (const double sign : {1.0, -1.0}) {
      // Inside this face of the frustum, at_floor + z inward.z is not negative.
      const Vec3 inward = {camera.forward.ground * kViewReach + axis.ground * sign,
                           camera.forward.z * kViewReach + axis.z * sign};
      const double at_floor = dot(Vec3{ground, 0} - camera.position, inward);
      if (inward.z > 0) lowest = std::max(lowest, -at_floor / inward.z);
      if (inward.z < 0) highest = std::min(highest, -at_floor / inward.z);
      if (inward.z == 0 && at_floor < 0) return {0, 0};
    }
  }
  if (lowest > highest) return {0, 0};
  return {std::lround(lowest / grid.edge), std::lround(highest / grid.edge)};
}

}  // namespace

// What depends on the grid alone.
struct Visibility::Rig {
  explicit Rig(const Grid& its_grid)
      : grid(its_grid), stride((grid.columns() + kRowUnit - 1) / kRowUnit * kRowUnit) {
    for (size_t index = 0; index < kCameras; ++index) {
      const Camera& camera = camera_at(index);
      if (index < kCameraColumns) fans.push_back({index});
      for (size_t column = 0; column < stride; ++column) {
        const Vec2 ground = grid.centre_of_column(column);
        const auto [from, to] = layers_in_view(camera, ground, grid);
        low.push_back(from);
        high.push_back(to);
        if (index >= kCameraColumns) continue;
        const Vec2 way = ground - camera.position.ground;
        fans.back().x.push_back(way.x);
        fans.back().y.push_back(way.y);
        fans.back().length.push_back(length(way));
      }
    }
    above_view = count_at_most(high, grid.layers);
  }

  static const Rig& of(const Grid& grid) {
    static std::mutex mutex;
    static std::map<double, Rig> by_edge;
    const std::lock_guard lock(mutex);
    return by_edge.try_emplace(grid.edge, grid).first->second;
  }

  Grid grid;
  size_t stride;
  std::vector<Fan> fans;
  Voxels low, high;   // of the view, for each camera and column
  Voxels above_view;  // for each voxel, the cameras whose view ends below it
};

Visibility::Visibility(std::span<const Prism> scene, const Grid& grid)
    : rig_(&Rig::of(grid)), first_(kCameras * rig_->stride) {
  const Stage stage("visibility");
  for (const Fan& fan : rig_->fans) cast_shadows(fan, scene, grid, first_.data());
  clamp_rows(first_, rig_->low.data(), rig_->high.data());
}

std::span<const uint8_t> Visibility::first(size_t camera) const {
  return std::span(first_).subspan(camera * rig_->stride, rig_->grid.columns());
}

std::span<const uint8_t> Visibility::end(size_t camera) const {
  return std::span(rig_->high).subspan(camera * rig_->stride, rig_->grid.columns());
}

void Visibility::add_seen(size_t camera, std::span<uint8_t> counts) const {
  const uint8_t* from = first(camera).data();
  const uint8_t* to = end(camera).data();
  const size_t columns = rig_->grid.columns();
  for (size_t index = 0; index < rig_->grid.layers; ++index) {
    const auto layer = static_cast<uint8_t>(index);
    uint8_t* row = &counts[index * columns];
    for (size_t i = 0; i < columns; ++i) {
      row[i] += static_cast<uint8_t>(from[i] <= layer) & static_cast<uint8_t>(layer < to[i]);
    }
  }
}

Voxels Visibility::counts() const {
  const Stage stage("visibility");
  const Grid& grid = rig_->grid;
  const Voxels above_shadows = count_at_most(first_, grid.layers);
  Voxels counts(grid.voxels());
  for (size_t layer = 0; layer < grid.layers; ++layer) {
    const uint8_t* row = &above_shadows[layer * rig_->stride];
    std::transform(row, row + grid.columns(), &rig_->above_view[layer * rig_->stride],
                   &counts[layer * grid.columns()], std::minus<uint8_t>());
  }
  return counts;
}

std::array<float, kCameras> Visibility::sum_seen(std::span<const float> weights) const {
  const size_t columns = rig_->grid.columns();
  std::vector<float> below(weights.size() + columns);
  for (size_t i = 0; i < weights.size(); ++i) below[i + columns] = below[i] + weights[i];
  std::array<float, kCameras> sums{};
  for (size_t column = 0; column < columns; ++column) {
    for (size_t camera = 0; camera < kCameras; ++camera) {
      const size_t place = camera * rig_->stride + column;
      sums[camera] +=
          below[rig_->high[place] * columns + column] - below[first_[place] * columns + column];
    }
  }
  return sums;
}

}  // namespace demoforge::shelf
