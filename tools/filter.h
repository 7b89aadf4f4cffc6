#pragma once

#include "cli.h"

namespace demoforge::tools {

// The options by which select and view choose episodes.
struct Filter {
  std::string glyphs;
  std::string goals;
  std::vector<std::string> conditions;
  std::string outcome;

  void declare(Arguments& arguments);
  // A test on a line of the index. Throws InputError.
  std::function<bool(const Json& row)> compile() const;
  Json to_json() const;
};

}  // namespace demoforge::tools
