#pragma once

#include "demoforge/carry/policy.h"
#include "demoforge/dataset/task.h"

namespace demoforge::carry {

inline constexpr int kGeneratorVersion = 1;

// As for dataset::Task::plan.
std::unique_ptr<dataset::Plan> make_plan(Json& pipeline, const dataset::PlanContext& context,
                                         const PolicyLoader& load_policy);

}  // namespace demoforge::carry
