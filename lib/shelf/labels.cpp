#include "demoforge/shelf/labels.h"

#include <numeric>

#include "demoforge/core/profile.h"
#include "demoforge/shelf/images.h"

namespace demoforge::shelf {
namespace {

// Scales [0, most] to [0, 255].
template <class Count>
Voxels quantize(const std::vector<Count>& counts, size_t most) {
  std::vector<uint8_t> table(most + 1);
  for (size_t i = 1; i <= most; ++i) table[i] = static_cast<uint8_t>((510 * i + most) / (2 * most));
  Voxels target(counts.size());
  std::ranges::transform(counts, target.begin(), [&](Count count) { return table[count]; });
  return target;
}

double share_unseen(const Voxels& classes, const Voxels& counts) {
  uint32_t free = 0;
  uint32_t unseen = 0;
  for (size_t i = 0; i < classes.size(); ++i) {
    free += classes[i] == kNothing ? 1 : 0;
    unseen += (classes[i] | counts[i]) == 0 ? 1 : 0;
  }
  return static_cast<double>(unseen) / std::max(free, 1U);
}

}  // namespace

float MeanChange::add(const Voxels& after) {
  const uint8_t* before = before_.data();
  uint32_t total = 0;
  for (size_t i = 0; i < sums_.size(); ++i) {
    const uint8_t change = std::max(after[i], before[i]) - std::min(after[i], before[i]);
    sums_[i] += change;
    total += change;
  }
  ++changes_;
  return static_cast<float>(static_cast<double>(total) / kCameras);
}

Voxels MeanChange::target() const {
  return quantize(sums_, changes_ * kCameras);
}

Voxels view_target(const Visibility& visibility, std::span<const uint8_t> cameras,
                   const Grid& grid) {
  Voxels counts(grid.voxels());
  for (const uint8_t camera : cameras) visibility.add_seen(camera, counts);
  return quantize(counts, cameras.size());
}

bool can_be_drawn_out(std::span<const Object> scene, size_t object) {
  constexpr float kGripperOpening = 85;
  constexpr double kClearance = 10;
  const Object& own = scene[object];
  if (std::min(own.side_x, own.side_y) > kGripperOpening) return false;
  const Prism corridor = {
      .centre = {own.x, own.y / 2},
      .half_sides = {Prism::of(own).bounds().size().x / 2 + kClearance, own.y / 2}};
  return std::ranges::all_of(scene, [&](const Object& other) {
    return &other == &own || gap_between(corridor, Prism::of(other)) > 0;
  });
}

Labels::Labels(const Scene& scene, std::span<const Push> pushes, std::span<const uint8_t> cameras,
               const Grid& grid)
    : classes(classes_of(scene, grid)), visibility(prisms_of(scene), grid) {
  const Stage stage("labels");
  const Voxels counts = visibility.counts();
  const auto counts_in = [&](const Scene& changed) {
    return changed == scene ? counts : Visibility(prisms_of(changed), grid).counts();
  };
  view = view_target(visibility, cameras, grid);
  unseen_share = share_unseen(classes, counts);

  MeanChange by_pushes(counts);
  for (const Push& candidate : pushes) {
    const Pushed& outcome = outcomes.emplace_back(run_push(scene, candidate));
    push_gains.push_back(outcome.valid ? by_pushes.add(counts_in(outcome.scene)) : 0);
  }
  push = by_pushes.target();

  const std::vector<Prism> prisms = prisms_of(scene);
  MeanChange by_grasps(counts);
  for (size_t object = 0; object < scene.size(); ++object) {
    if (!can_be_drawn_out(scene, object) || is_hidden(prisms, object)) continue;
    Scene rest = scene;
    rest.erase(rest.begin() + static_cast<ptrdiff_t>(object));
    by_grasps.add(counts_in(rest));
  }
  grasp = by_grasps.target();
}

double expected_view_gain(std::span<const float> view, size_t views_taken) {
  double sum = 0;
  for (const float share : view) sum += 2 * share * (1 - share);
  return sum / static_cast<double>(views_taken + 1);
}

double expected_push_gain(std::span<const float> push) {
  return std::accumulate(push.begin(), push.end(), 0.0);
}

std::array<float, kCameras> view_gains(const Visibility& visibility, std::span<const float> view,
                                       size_t views_taken) {
  // |seen - share| is the share where a voxel is not seen, and 1 - 2 share more where it is.
  std::vector<float> weights;
  for (const float share : view) weights.push_back(1 - 2 * share);
  const float if_none_is_seen = std::accumulate(view.begin(), view.end(), 0.0F);
  std::array<float, kCameras> gains = visibility.sum_seen(weights);
  for (float& gain : gains) gain = (gain + if_none_is_seen) / static_cast<float>(views_taken + 1);
  return gains;
}

}  // namespace demoforge::shelf
