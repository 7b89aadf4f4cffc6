#include "demoforge/dataset/task.h"

#include "demoforge/core/error.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {

std::shared_ptr<const Task> find_task(const Tasks& tasks, const std::string& name,
                                      std::string_view source) {
  std::vector<std::string> names;
  for (const auto& task : tasks) {
    if (task->name() == ascii_lower(name)) return task;
    names.push_back(task->name());
  }
  throw InputError("{}: task: expected {}, not '{}'", source, join(names, " or "), shorten(name));
}

}  // namespace demoforge::dataset
