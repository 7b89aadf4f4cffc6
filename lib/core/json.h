#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "demoforge/core/json_fwd.h"

namespace demoforge {

inline constexpr int kMaxNesting = 32;

// Throws DataError, naming `source`, for bad syntax or nesting past kMaxNesting.
Json parse_json(std::string_view text, std::string_view source);

// The dotted keys at which two objects differ, each with both values: "seed (1, now 2)".
std::vector<std::string> describe_changes(const Json& before, const Json& after);

}  // namespace demoforge
