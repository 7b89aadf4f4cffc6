#pragma once

#include "demoforge/core/files.h"
#include "demoforge/core/json.h"

namespace demoforge::learn {

// A recipe's settings, as in schemas/TASK-recipe.schema.json, with every default filled in.
struct Recipe {
  Json settings;
  fs::path folder;     // where its relative paths start
  std::string source;  // for messages

  // From a TOML file or a built-in name, with "KEY=VALUE" overrides. Throws InputError.
  static Recipe load(const std::string& file_or_name, const std::vector<std::string>& overrides);
};

// That of the task which the settings name. Throws InputError, naming `source`.
Json recipe_schema(const Json& settings, std::string_view source);

}  // namespace demoforge::learn
