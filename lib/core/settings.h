#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "demoforge/core/json.h"
#include "demoforge/core/schema.h"

// The files that users write: pipelines and locks. Everything here throws InputError.
namespace demoforge {

// Keys are folded to lower case.
Json parse_toml(std::string_view text, const std::string& source);
Json read_toml(const std::filesystem::path& path);

struct NamedSettings {
  Json settings;
  std::filesystem::path folder;  // where its relative paths start
};

// A TOML file, or else one that is compiled in under `built_in_folder`.
NamedSettings read_named_settings(const std::string& file_or_name,
                                  std::string_view built_in_folder);

// Applies each "dotted.key=VALUE". VALUE is TOML, or plain text where the schema wants text. A file
// that such a value names is found from the working folder, not from the settings' own.
void apply_overrides(Json& settings, const std::vector<std::string>& assignments,
                     const Json& schema);

// Adds defaults, gives equal values one spelling (4 and 4.0, "TAR" and "tar"), and validates.
Json resolve_settings(Json settings, const Schema& schema, std::string_view source);

// Settings that have no file: the defaults of schemas/NAME.schema.json, with overrides.
Json settings_from(std::string_view schema_name, const std::vector<std::string>& overrides);

}  // namespace demoforge
