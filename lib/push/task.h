#pragma once

#include "demoforge/dataset/task.h"
#include "demoforge/push/policy.h"

namespace demoforge::push {

std::shared_ptr<const dataset::Task> make_task(PolicyLoader load_policy = nullptr);

// The task's columns in the index, from an episode's metadata: letter, goal_degrees, coverage,
// body.
Json index_columns(const Json& metadata);

}  // namespace demoforge::push
