#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace demoforge {

std::string_view tool_version();

// A file compiled into the binary, by its path in the source tree, such as "fonts.lock".
std::string_view resource(std::string_view path);

// The names, without extension, of the compiled-in files in a folder such as "pipelines".
std::vector<std::string> resource_names(std::string_view folder);

}  // namespace demoforge
