#pragma once

#include "demoforge/dataset/task.h"
#include "demoforge/push/record.h"

// The named checks of a pushing episode. Each reports the first step at which it fails.
namespace demoforge::push {

using Findings = std::vector<dataset::Finding>;

// Those that need no body: finite, action_bounds, timestamps, state, reward, flags, after_end,
// arena and success. Returns whether the values are safe to hand to an engine and a renderer.
bool check_arrays(const Record& record, Findings& failed);

// Throws DataError, naming the episode, unless they are.
void require_safe(const Record& record);

struct Motion {
  Findings failed;  // state, reward, flags, arena, penetration and success
  double max_state_error = 0;
  size_t first_contact_step;  // at which the glyph moves, in the record or in the replay
};

// Plays the actions in a fresh world, until the end or the first wrong state.
Motion replay_motion(const Record& record, const Shape& shape);

void check_frames(const Record& record, const glyph::Body& body, Findings& failed);

// Adds a finding unless its check already has one.
void report(Findings& failed, dataset::Finding finding);

}  // namespace demoforge::push
