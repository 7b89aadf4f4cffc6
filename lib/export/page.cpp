#include "demoforge/export/page.h"

#include <fmt/format.h>

#include "demoforge/core/json.h"
#include "demoforge/core/resources.h"

namespace demoforge::exports {
namespace {

std::string_view web_file(std::string_view name) {
  return resource(fmt::format("lib/export/web/{}", name));
}

// With no '<' in it, nothing in the data can close its script element.
std::string as_script_text(const Json& data) {
  std::string text;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace

std::string assemble_page(std::string_view name, const Json& data) {
  std::string_view rest = web_file(fmt::format("{}.html", name));
  std::string page;
  for (size_t start = 0; (start = rest.find("{{")) != std::string_view::npos;) {
    const size_t end = rest.find("}}", start);
    const std::string_view part = rest.substr(start + 2, end - start - 2);
    page += rest.substr(0, start);
    if (part == "data") {
      page += as_script_text(data);
    } else {
      page += web_file(part == "stage" ? data.at("stage").get<std::string>() : std::string(part));
    }
    rest.remove_prefix(end + 2);
  }
  return page += rest;
}

}  // namespace demoforge::exports
