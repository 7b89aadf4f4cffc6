#pragma once

#include "demoforge/dataset/task.h"
#include "demoforge/push/policy.h"

namespace demoforge {

// Every task. Without a loader, pipelines that a network drives are refused.
dataset::Tasks all_tasks(push::PolicyLoader load_push_policy = nullptr);

}  // namespace demoforge
