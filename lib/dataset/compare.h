#pragma once

#include "demoforge/dataset/task.h"

namespace demoforge::dataset {

// For tasks that replay by making the episode again. Each array that differs in any bit fails a
// check of its own name, at its first such row; so does the metadata. Sets the state error.
void compare_episodes(const Episode& stored, const Episode& replayed, Replay& replay);

}  // namespace demoforge::dataset
