#pragma once

#include "cli.h"
#include "demoforge/dataset/release.h"

// What several commands print.
namespace demoforge::tools {

// For a command that wrote a release.
Report report_release(const std::string& folder, const Json& manifest);

// The first faults, a line each.
std::string format_faults(const std::vector<dataset::Fault>& faults);
// For a release whose manifest cannot be read, in the form of any other failed check.
Report report_unreadable(const std::string& cause);

// From summarize_values.
std::string format_spread(const Json& spread);

}  // namespace demoforge::tools
