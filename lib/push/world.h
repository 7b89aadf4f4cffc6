#pragma once

#include <array>
#include <memory>
#include <string>

#include "demoforge/core/geometry.h"
#include "demoforge/glyph/body.h"

// The pushing world: pixels, seconds and radians, with y down.
namespace demoforge::push {

inline constexpr double kArenaPx = 640;
inline constexpr Vec2 kArenaCentre = {320, 320};
inline constexpr Box kWalls = {{10, 10}, {630, 630}};  // their centre lines
inline constexpr double kWallRadiusPx = 2;
inline constexpr Box kActionBounds = {{28, 28}, {612, 612}};
inline constexpr int kControlHz = 20;
inline constexpr int kSubsteps = 10;
inline constexpr double kSubstepSeconds = 0.005;

// The table [push.physics]. Its defaults are in schemas/push.schema.json.
struct Physics {
  double glyph_mass;
  double glyph_friction;  // a contact's friction is the product of its two sides'
  double pusher_mass;
  double pusher_radius_px;
  double pusher_friction;
  double wall_friction;
  double damping;  // the share of its velocity that a free body keeps after a second
  int solver_iterations;
  double collision_slop_px;
  double servo_position_gain;  // wanted px/s per px of error
  double servo_velocity_gain;  // force per px/s of error
  double max_speed_px_s;
  double max_force;
};

// What an episode is played by: the keys of [push] that its replay needs.
struct Rules {
  std::string engine;
  Physics physics;
  double success_coverage;
  int max_steps;
};

struct State {
  Vec2 pusher;
  Pose glyph;  // the angle is not wrapped
  Vec2 pusher_velocity;
  Vec2 glyph_velocity;
  double glyph_spin = 0;  // rad/s

  bool operator==(const State&) const = default;
};

// Where the pusher should go, in the precision in which it is stored.
using Action = std::array<float, 2>;

inline Action action_towards(Vec2 target) {
  const Vec2 allowed = kActionBounds.clamp(target);
  return {static_cast<float>(allowed.x), static_cast<float>(allowed.y)};
}

// One episode's engine. There is no reset: engines keep contact history, so build a new world.
class World {
 public:
  virtual ~World() = default;
  virtual void step(Action action) = 0;
  virtual State state() const = 0;
};

std::unique_ptr<World> make_world(const glyph::Body& body, const Rules& rules, const State& start);

// The engine's name and version, for manifests.
std::string engine_version(const std::string& engine);

}  // namespace demoforge::push
