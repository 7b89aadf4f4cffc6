#pragma once

#include "demoforge/carry/policy.h"
#include "demoforge/core/json_fwd.h"
#include "demoforge/learn/model.h"

namespace demoforge::learn {

// A teacher's or a student's network as a policy. Any thread may use it.
class Carrier final : public carry::Policy {
 public:
  // With fresh weights.
  Carrier(const Json& recipe, const std::string& device);
  // A finished run's. Throws InputError.
  static std::shared_ptr<Carrier> load(const fs::path& run, const std::string& device);

  Model& model() { return model_; }
  // From here on a teacher is shown each frame's spheres in an order of its own.
  void shuffle_slots() { shuffles_ = true; }

  std::string name() const override { return "sha256:" + model_.weights().digest(); }
  bool sees_spheres() const override { return is_teacher_; }
  int max_spheres() const override { return max_spheres_; }
  Actor actor() const override;

 private:
  carry::Action query(const Batch& inputs) const;

  bool is_teacher_;
  Model model_;
  int max_spheres_ = carry::kMaxSpheres;
  bool shuffles_ = false;
};

}  // namespace demoforge::learn
