#pragma once

#include "demoforge/core/files.h"
#include "demoforge/core/json.h"

namespace demoforge::learn {

// A recipe's settings, as in schemas/recipe.schema.json, with every default filled in.
struct Recipe {
  Json settings;
  fs::path folder;  // where its relative paths start

  // From a TOML file or a built-in name, with "KEY=VALUE" overrides. Throws InputError.
  static Recipe load(const std::string& file_or_name, const std::vector<std::string>& overrides);
};

}  // namespace demoforge::learn
