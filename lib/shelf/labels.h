#pragma once

#include "demoforge/shelf/push_world.h"
#include "demoforge/shelf/visibility.h"

// What another view, a push or a grasp would reveal. Targets lie in [0, 1], and are stored times
// 255.
namespace demoforge::shelf {

// The mean, over some changes of a scene, of how far each moves the share of cameras that see a
// voxel.
class MeanChange {
 public:
  // Refers to `before`, which is from Visibility::counts.
  explicit MeanChange(const Voxels& before) : before_(before), sums_(before.size()) {}

  // Returns this change's gain: its sum over the voxels. At most 600 may be added.
  float add(const Voxels& after);
  // Zeros if none was added.
  Voxels target() const;

 private:
  const Voxels& before_;
  std::vector<uint16_t> sums_;
  size_t changes_ = 0;
};

// The share of these cameras that see each voxel.
Voxels view_target(const Visibility& visibility, std::span<const uint8_t> cameras,
                   const Grid& grid);

// Whether a gripper fits round the object, and could draw it straight out.
bool can_be_drawn_out(std::span<const Object> scene, size_t object);

struct Labels {
  Labels(const Scene& scene, std::span<const Push> pushes, std::span<const uint8_t> cameras,
         const Grid& grid);

  Voxels classes;
  Visibility visibility;
  std::vector<Pushed> outcomes;
  std::vector<float> push_gains;  // 0 for a push that is not valid
  Voxels view, push, grasp;
  double unseen_share = 0;  // of the free voxels, those that no camera sees
};

// DiVE's two closed-form gains, from the targets or from estimates of them.
double expected_view_gain(std::span<const float> view, size_t views_taken);
double expected_push_gain(std::span<const float> push);

// For each camera, how far one more view would move the view target, summed over the voxels.
std::array<float, kCameras> view_gains(const Visibility& visibility, std::span<const float> view,
                                       size_t views_taken);

}  // namespace demoforge::shelf
