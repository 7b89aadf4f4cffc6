#pragma once

#include "demoforge/learn/shelf/mind.h"
#include "demoforge/learn/shelf/states.h"
#include "demoforge/learn/trainer.h"

// The networks are recursive, so each learns from a pool of sequences that are under way: a batch
// takes some of them one step on, from the network's own last answer. No gradient crosses steps.
namespace demoforge::learn {

// `stage` is one of the mind's. The lesson refers to `mind` and `states`. That of the policies
// needs a trained estimator.
Lesson make_shelf_lesson(const std::string& stage, const Json& settings, const Mind& mind,
                         const ShelfStates& states);

}  // namespace demoforge::learn
