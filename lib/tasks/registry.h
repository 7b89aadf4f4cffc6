#pragma once

#include "demoforge/carry/policy.h"
#include "demoforge/dataset/task.h"
#include "demoforge/push/policy.h"

namespace demoforge {

// Every task. Without its loader, a task refuses pipelines that a network drives.
dataset::Tasks all_tasks(push::PolicyLoader load_push_policy = nullptr,
                         carry::PolicyLoader load_carry_policy = nullptr);

}  // namespace demoforge
