#include "demoforge/dataset/pipeline.h"

#include "demoforge/core/error.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {
namespace {

Json schema_with_tables(const Tasks& tasks) {
  Json schema = Schema::load("pipeline");
  for (const auto& task : tasks) schema["properties"][task->name()] = task->schema();
  return schema;
}

// TOML's integers stop at 2^63 - 1, and many JSON readers' at 2^53. Larger seeds are text.
Json canonical_seed(const Json& settings, std::string_view source) {
  const Json& seed = settings.at("seed");
  const std::string text = seed.is_string() ? seed.get<std::string>() : seed.dump();
  const auto value = parse_number<uint64_t>(text);
  if (!value) {
    throw InputError("{}: seed: expected a whole number from 0 to 2^64 - 1, not {}", source,
                     seed.dump());
  }
  return *value < (uint64_t{1} << 53) ? Json(*value) : Json(std::to_string(*value));
}

}  // namespace

Pipeline Pipeline::load(const std::string& file_or_name, const std::vector<std::string>& overrides,
                        const Tasks& tasks) {
  NamedSettings named = read_named_settings(file_or_name, "pipelines");
  return resolve(std::move(named.settings), overrides, tasks, file_or_name, named.folder);
}

Pipeline Pipeline::resolve(Json settings, const std::vector<std::string>& overrides,
                           const Tasks& tasks, std::string source, fs::path folder) {
  const Json any_task = schema_with_tables(tasks);
  apply_overrides(settings, overrides, any_task);
  if (!overrides.empty()) source += " with --set";
  if (!settings.contains("task") || !settings["task"].is_string()) {
    throw InputError("{}: {}", source, Schema(any_task).find_fault(settings).value());
  }
  std::shared_ptr<const Task> task = find_task(tasks, settings["task"], source);
  settings["task"] = task->name();
  settings = resolve_settings(std::move(settings), Schema(schema_with_tables({task})), source);
  settings["seed"] = canonical_seed(settings, source);
  return {std::move(source), std::move(folder), std::move(task), std::move(settings)};
}

uint64_t seed_of(const Json& settings) {
  const Json& seed = settings.at("seed");
  return seed.is_string() ? std::stoull(seed.get<std::string>()) : seed.get<uint64_t>();
}

}  // namespace demoforge::dataset
