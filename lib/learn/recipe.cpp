#include "demoforge/learn/recipe.h"

#include "demoforge/core/error.h"
#include "demoforge/core/settings.h"

namespace demoforge::learn {

Recipe Recipe::load(const std::string& file_or_name, const std::vector<std::string>& overrides) {
  const Schema schema(Schema::load("recipe"));
  NamedSettings named = read_named_settings(file_or_name, "pipelines/recipes");
  apply_overrides(named.settings, overrides, schema.document());
  const std::string source = file_or_name + (overrides.empty() ? "" : " with --set");
  Json settings = resolve_settings(std::move(named.settings), schema, source);
  if (settings["model"]["inputs"] == "outline" && settings["model"]["kind"] != "mixture") {
    throw InputError("{}: model.inputs: only the kind mixture takes outline", source);
  }
  return {std::move(settings), named.folder};
}

}  // namespace demoforge::learn
