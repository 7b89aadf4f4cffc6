#include "demoforge/dataset/task.h"

#include "demoforge/core/error.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {

const Assets& Plan::assets() const {
  static const Assets none;
  return none;
}

Json Task::schema() const {
  return Schema::load(name());
}

void ReplayContext::refuse_options(std::string_view task) const {
  if (!other_engine.empty()) throw InputError("--engine: the task {} has only one engine", task);
  if (!font.empty()) throw InputError("--font: the task {} uses no font", task);
}

std::string format_key(std::string_view stem, uint64_t number, std::string_view identity) {
  return fmt::format("{}-e{:05}-{:.12}", stem, number, sha256(identity));
}

Summary summarize_episode(const Episode& episode, uint64_t steps,
                          const std::vector<std::string>& motion,
                          const std::vector<std::string>& columns) {
  const Json& metadata = episode.metadata;
  Sha256 trajectory;
  for (const std::string& name : motion) trajectory.add(episode.arrays.at(name).bytes);
  Summary summary = {.key = metadata.at("key"),
                     .steps = steps,
                     .success = metadata.at("success"),
                     .attempts = metadata.value("attempt", uint64_t{0}) + 1,
                     .trajectory = trajectory.hex().substr(0, 32),
                     .columns = Json::object()};
  for (const std::string& name : columns) summary.columns[name] = metadata.at(name);
  return summary;
}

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
