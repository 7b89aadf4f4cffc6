#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "demoforge/core/json_fwd.h"
#include "demoforge/core/schema.h"

// The files that users write: pipelines and locks. Everything here throws InputError.
namespace demoforge {

// Keys are folded to lower case.
Json parse_toml(std::string_view text, const std::string& source);
Json read_toml(const std::filesystem::path& path);

// Applies "dotted.key=VALUE". VALUE is TOML, or plain text where the schema wants text.
// Returns the key.
std::string apply_override(Json& settings, std::string_view assignment, const Json& schema);

// Adds defaults, gives equal values one spelling (4 and 4.0, "TAR" and "tar"), and validates.
Json resolve_settings(Json settings, const Schema& schema, std::string_view source);

}  // namespace demoforge
