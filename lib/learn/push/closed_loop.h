#pragma once

#include "demoforge/learn/push/agent.h"
#include "demoforge/push/rollouts.h"

namespace demoforge::learn {

// Plays trials in batches that do not depend on the number of workers.
std::vector<push::Rollout> roll_out(const Agent& agent, const std::vector<push::Trial>& trials,
                                    int max_steps, const Execution& execution);

}  // namespace demoforge::learn
