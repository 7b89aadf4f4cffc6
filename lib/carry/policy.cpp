#include "demoforge/carry/policy.h"

#include "demoforge/carry/environment.h"

namespace demoforge::carry {
namespace {

Action act_by_hand(const Observation& observation, bool tilts) {
  const auto& [posture, command, previous_action] = observation.own;
  const double acceleration = std::clamp(2.5 * (command.speed - posture.speed), -1.0, 1.0);
  Vec2 feedback;
  for (const Sphere& sphere : observation.spheres) {
    feedback = feedback - Vec2{sphere.x, sphere.y} * 6 - Vec2{sphere.vx, sphere.vy} * 4;
  }
  const Vec2 wanted = Vec2{acceleration, posture.speed * posture.yaw_rate} +
                      feedback * (1.0 / static_cast<double>(observation.spheres.size()));
  const Vec2 tilt = wanted * (tilts ? 1 / kGravity / kTiltPerAction : 0);
  return clamp_action({static_cast<float>(-tilt.y), static_cast<float>(tilt.x),
                       static_cast<float>(acceleration / kAccelerationPerAction),
                       static_cast<float>(command.yaw_rate / kYawRatePerAction)});
}

class HandPolicy final : public Policy {
 public:
  explicit HandPolicy(bool tilts) : tilts_(tilts) {}

  std::string name() const override { return tilts_ ? "hand" : "level"; }
  Actor actor() const override {
    return [this](const Observation& observation) { return act_by_hand(observation, tilts_); };
  }

 private:
  bool tilts_;
};

}  // namespace

std::shared_ptr<const Policy> make_hand_policy() {
  return std::make_shared<HandPolicy>(true);
}

std::shared_ptr<const Policy> make_level_policy() {
  return std::make_shared<HandPolicy>(false);
}

Score play(const Policy& policy, const Scenario& scenario) {
  Environment environment(scenario);
  const Policy::Actor act = policy.actor();
  while (!environment.referee().done()) environment.step(act(environment.referee().observe()));
  return environment.referee().score();
}

}  // namespace demoforge::carry
