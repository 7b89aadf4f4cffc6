#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "demoforge/push/fast/surface_field.h"
#include "demoforge/push/world.h"

// The fast planner's vector code, chosen for the CPU at run time. Each lane holds one candidate and
// uses only exactly rounded operations, so every instruction set gives the same bits.
namespace demoforge::push {

// Candidates come in blocks as wide as the widest vector.
inline constexpr size_t kBlockLanes = 16;
using Block = std::array<float, kBlockLanes>;

// Pushes in the glyph's frame. At every step the target is the pusher's position plus `aim`, which
// turns with the glyph.
struct PushBlock {
  Block pusher_x, pusher_y;
  Block aim_x, aim_y;
};

// Where the glyph would coast to if the push stopped, in the frame in which it started.
struct OutcomeBlock {
  Block x, y;
  Block cosine, sine;
};

struct RolloutSetup {
  const SurfaceField& field;
  const Physics& physics;
  double glyph_moment;
  double coast_seconds;  // a free body stops after its velocity times this
  int steps;
  // The glyph's pose places the walls. The velocities are in its frame.
  Pose glyph;
  Vec2 pusher_velocity;
  Vec2 glyph_velocity;
  double glyph_spin;
};

// Simulates a one-contact model. The outcomes are ordered by step, then by block.
std::vector<OutcomeBlock> roll_out(const RolloutSetup& setup, std::span<const PushBlock> pushes);

// What a rest pose is worth. Positions are measured from the goal, along the arena's axes.
struct Objective {
  float xx, xy, yy;      // the squared error is xx x^2 + xy x y + yy y^2, plus the terms below
  float turn;            // per 1 - cos(angle error)
  float half_turn;       // per (1 - cos(angle error))^2
  Box roomy;             // where the pusher can still get round the glyph
  float wall;            // per squared pixel outside it
  Box reachable;         // the walls stop the glyph here
  float floor_px2;       // errors far below this are all as good
  float distance_share;  // how much of the value follows the error's root, not its logarithm
};

// Where each lane's push begins.
struct PlacementBlock {
  Block x, y;                      // the glyph, from the goal
  Block cosine, sine;              // its rotation in the arena
  Block error_cosine, error_sine;  // its rotation from the goal
  Block delay_steps;               // what is spent besides the push itself
};

// One block of lanes: for step s and variant v, its outcomes are first[s * stride + v].
struct OutcomeView {
  const OutcomeBlock* first;
  size_t stride;
  size_t variants;
  int steps;
};

// For each lane, the best over variants and steps of (value_now - value) / (delay + step count).
Block rate_of_progress(const Objective& objective, float value_now, const PlacementBlock& placement,
                       const OutcomeView& outcomes);

// The value of a pose, which is lower nearer the goal.
float value_of(const Objective& objective, const Pose& error);

}  // namespace demoforge::push
