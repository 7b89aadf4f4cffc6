#pragma once

#include "demoforge/dataset/task.h"

namespace demoforge::shelf {

inline constexpr int kGeneratorVersion = 1;

// As for dataset::Task::plan.
std::unique_ptr<dataset::Plan> make_plan(Json& pipeline);

}  // namespace demoforge::shelf
