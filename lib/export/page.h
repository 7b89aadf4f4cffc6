#pragma once

#include <string>

#include "demoforge/core/json_fwd.h"

namespace demoforge::exports {

// One self-contained HTML file: web/NAME.html, with its styles, its scripts and `data` inside.
// Its {{stage}} is the script that the data's key of that name gives.
std::string assemble_page(std::string_view name, const Json& data);

}  // namespace demoforge::exports
