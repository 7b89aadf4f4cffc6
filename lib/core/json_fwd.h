#pragma once

#include <nlohmann/json_fwd.hpp>

namespace demoforge {

// Keys are sorted, so equal values give equal text.
using Json = nlohmann::json;

}  // namespace demoforge
