#pragma once

#include "demoforge/carry/observation.h"
#include "demoforge/core/random.h"
#include "demoforge/learn/batch.h"

// What the carrying networks are shown, with each value scaled to about [-1, 1].
//
// A batch holds `sets` [slots, B, frames, features], `present` [slots, B, frames or 1, 1] and
// `own` [B, values]. Slots come first because pooling over the outer dimension is fastest.
namespace demoforge::learn {

inline constexpr size_t kTeacherFrames = 4;
inline constexpr size_t kSphereFeatures = 4;
inline constexpr size_t kOwnFeatures = 13;
inline constexpr size_t kTeacherOwnFeatures = kOwnFeatures + 1;  // and the count of spheres

class TeacherView {
 public:
  // The first observation fills the whole history.
  void see(const carry::Observation& observation);
  // Each frame's spheres in an order of its own.
  TeacherView shuffled(Random& random) const;

  static Batch batch_of(std::span<const TeacherView* const> views);

 private:
  using Frame = std::array<std::array<float, kSphereFeatures>, carry::kMaxSpheres>;

  size_t count_ = 0;
  std::array<Frame, kTeacherFrames> frames_{};  // the newest first
  carry::Proprioception own_{};
};

inline constexpr size_t kStudentFrames = 16;
inline constexpr size_t kStudentFeaturesPerFrame = 11;
inline constexpr size_t kStudentOwnFeatures =
    kOwnFeatures + kStudentFrames * kStudentFeaturesPerFrame;

// All that a student learns from one step. It is never told of the spheres themselves.
struct Touch {
  explicit Touch(const carry::Proprioception& own, const carry::ContactMap& contacts);

  carry::Proprioception own;
  uint8_t lit = 0;
  std::array<uint8_t, carry::kMaxSpheres> cells{};  // a sphere touches the plate at one point
};

struct StudentView {
  std::span<const Touch> past;  // up to now
  bool mirrored = false;        // left for right

  static Batch batch_of(std::span<const StudentView> views);
};

carry::Action mirror(carry::Action action);

}  // namespace demoforge::learn
