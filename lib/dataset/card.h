#pragma once

#include "demoforge/dataset/task.h"

namespace demoforge::dataset {

// A release's README.md, from a manifest that has its totals.
std::string format_card(const Json& manifest, const Task& task);

// Users' text must not become Markdown, HTML or a second line.
std::string as_plain_text(const std::string& text);

}  // namespace demoforge::dataset
