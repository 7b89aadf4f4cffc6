#include "demoforge/tasks/registry.h"

#include "demoforge/carry/task.h"
#include "demoforge/push/task.h"
#include "demoforge/shelf/task.h"

namespace demoforge {

dataset::Tasks all_tasks(push::PolicyLoader load_push_policy,
                         carry::PolicyLoader load_carry_policy) {
  return {push::make_task(std::move(load_push_policy)),
          carry::make_task(std::move(load_carry_policy)), shelf::make_task()};
}

}  // namespace demoforge
