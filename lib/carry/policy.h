#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "demoforge/carry/referee.h"

namespace demoforge::carry {

// Any thread may use it.
class Policy {
 public:
  // Must be shown every step of its episode, also those in which another acts.
  using Actor = std::function<Action(const Observation&)>;

  virtual ~Policy() = default;
  // "hand", or "sha256:" and the digest of its weights.
  virtual std::string name() const = 0;
  virtual bool sees_spheres() const { return true; }
  // The most that it has trained with.
  virtual int max_spheres() const { return kMaxSpheres; }
  // For one episode. Refers to the policy.
  virtual Actor actor() const = 0;
};

// Opens a training run. Only the trainer's binary has one.
using PolicyLoader = std::function<std::shared_ptr<const Policy>(const std::filesystem::path& run)>;

// Tilts against the robot's own acceleration, and to bring the spheres' mean to the centre.
std::shared_ptr<const Policy> make_hand_policy();
// Follows the commands in the same way, but keeps the plate level.
std::shared_ptr<const Policy> make_level_policy();

// Plays one episode in MuJoCo.
Score play(const Policy& policy, const Scenario& scenario);

}  // namespace demoforge::carry
