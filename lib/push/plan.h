#pragma once

#include "demoforge/dataset/task.h"
#include "demoforge/push/policy.h"

namespace demoforge::push {

inline constexpr int kGeneratorVersion = 1;

// See Task::plan. There is a group for each body, whose slots go through the goals in turn.
std::unique_ptr<dataset::Plan> make_plan(Json& pipeline, const dataset::PlanContext& context,
                                         const PolicyLoader& load_policy);

}  // namespace demoforge::push
