#include "demoforge/core/resources.h"

#include <filesystem>
#include <map>

namespace demoforge {
namespace {

const std::map<std::string_view, std::string_view>& embedded_files() {
  static const std::map<std::string_view, std::string_view> files = {
#include "embedded_files.inc"
  };
  return files;
}

}  // namespace

std::string_view tool_version() {
  return DEMOFORGE_VERSION;
}

std::string_view resource(std::string_view path) {
  return embedded_files().at(path);
}

std::vector<std::string> resource_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const auto& file : embedded_files()) {
    const std::filesystem::path path(file.first);
    if (path.parent_path() == folder) names.push_back(path.stem());
  }
  return names;
}

}  // namespace demoforge
