#pragma once

#include "demoforge/dataset/windows.h"

namespace demoforge::push {

// Adds `images` to the windows of a pushing release, drawn from their observations. That is far
// faster than decoding an episode's stored frames, which audit has shown to be the same.
// Throws InputError for episodes that have no body.
dataset::DrawnArray draw_frames(const dataset::Release& release, int image_size);

// Whether some of its episodes are recovery data, whose `labels` are what a policy should learn.
bool has_labels(const dataset::Release& release);

}  // namespace demoforge::push
