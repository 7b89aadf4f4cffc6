#include "demoforge/learn/recipe.h"

#include "demoforge/core/error.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/text.h"

namespace demoforge::learn {

Json recipe_schema(const Json& settings, std::string_view source) {
  const Schema any_task(Schema::load("recipe"));
  Json task = Json::object();
  if (settings.contains("task")) task["task"] = settings["task"];
  return Schema::load(resolve_settings(task, any_task, source)["task"].get<std::string>() +
                      "-recipe");
}

Recipe Recipe::load(const std::string& file_or_name, const std::vector<std::string>& overrides) {
  NamedSettings named = read_named_settings(file_or_name, "pipelines/recipes");
  const std::string source = file_or_name + (overrides.empty() ? "" : " with --set");
  Json with_task = named.settings;
  for (const std::string& assignment : overrides) {
    if (ascii_lower(assignment).starts_with("task=")) {
      apply_overrides(with_task, {assignment}, Schema::load("recipe"));
    }
  }
  const Schema schema(recipe_schema(with_task, source));
  apply_overrides(named.settings, overrides, schema.document());
  return {resolve_settings(std::move(named.settings), schema, source), named.folder, source};
}

}  // namespace demoforge::learn
