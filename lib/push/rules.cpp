#include "demoforge/push/rules.h"

#include "demoforge/core/error.h"
#include "demoforge/core/json.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/text.h"

namespace demoforge::push {

Json rule_settings(const Json& push_table) {
  Json settings;
  for (const char* key : {"engine", "physics", "success_coverage", "max_steps"}) {
    settings[key] = push_table.at(key);
  }
  return settings;
}

Rules rules_from(const Json& settings) {
  const Json& physics = settings.at("physics");
  return {.engine = settings.at("engine"),
          .physics = {.glyph_mass = physics.at("glyph_mass"),
                      .glyph_friction = physics.at("glyph_friction"),
                      .pusher_mass = physics.at("pusher_mass"),
                      .pusher_radius_px = physics.at("pusher_radius_px"),
                      .pusher_friction = physics.at("pusher_friction"),
                      .wall_friction = physics.at("wall_friction"),
                      .damping = physics.at("damping"),
                      .solver_iterations = physics.at("solver_iterations"),
                      .collision_slop_px = physics.at("collision_slop_px"),
                      .servo_position_gain = physics.at("servo_position_gain"),
                      .servo_velocity_gain = physics.at("servo_velocity_gain"),
                      .max_speed_px_s = physics.at("max_speed_px_s"),
                      .max_force = physics.at("max_force")},
          .success_coverage = settings.at("success_coverage"),
          .max_steps = settings.at("max_steps")};
}

std::optional<std::string> describe_other_world(const Json& settings, const Json& other) {
  const auto world = [](const Json& of) {
    return Json{{"engine", of.at("engine")}, {"physics", of.at("physics")}};
  };
  const std::vector<std::string> changes = describe_changes(world(settings), world(other));
  return changes.empty() ? std::nullopt : std::optional(join(changes));
}

// The servo is integrated explicitly, and oscillates without bound past this.
void require_stable_servo(const Physics& physics) {
  if (physics.servo_velocity_gain * kSubstepSeconds >= 2 * physics.pusher_mass) {
    throw InputError("push.physics.servo_velocity_gain: must be below {} for this pusher_mass",
                     2 * physics.pusher_mass / kSubstepSeconds);
  }
}

Json default_push_table() {
  return resolve_settings(Json::object(), Schema(Schema::load("push")), "[push]");
}

Rules default_rules() {
  return rules_from(default_push_table());
}

}  // namespace demoforge::push
