#pragma once

#include "demoforge/push/world.h"

// What the engines share, and their constructors. Others use make_world.
namespace demoforge::push {

inline Vec2 servo_force(const Physics& physics, Vec2 target, Vec2 position, Vec2 velocity) {
  const Vec2 wanted =
      cap_length((target - position) * physics.servo_position_gain, physics.max_speed_px_s);
  return cap_length((wanted - velocity) * physics.servo_velocity_gain, physics.max_force);
}

// Clockwise from the top left, so the walls are built top, right, bottom, left.
inline constexpr std::array<Vec2, 4> kWallCorners = {
    kWalls.low, {kWalls.high.x, kWalls.low.y}, kWalls.high, {kWalls.low.x, kWalls.high.y}};

enum class Integrator {
  kPortable,  // the same bits on every CPU
  kStock,     // Chipmunk's own, as the floor in benchmarks
};

std::unique_ptr<World> make_chipmunk_world(const glyph::Body& body, const Physics& physics,
                                           const State& start, Integrator integrator);
std::string chipmunk_version();

std::unique_ptr<World> make_box2d_world(const glyph::Body& body, const Physics& physics,
                                        const State& start);

}  // namespace demoforge::push
