#include "demoforge/tasks/registry.h"

#include "demoforge/push/task.h"

namespace demoforge {

dataset::Tasks all_tasks(push::PolicyLoader load_push_policy) {
  return {push::make_task(std::move(load_push_policy))};
}

}  // namespace demoforge
