#pragma once

#include "demoforge/carry/policy.h"
#include "demoforge/dataset/task.h"

namespace demoforge::carry {

// Without a loader, pipelines that a network drives are refused.
std::shared_ptr<const dataset::Task> make_task(PolicyLoader load_policy = nullptr);

}  // namespace demoforge::carry
