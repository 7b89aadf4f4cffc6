#pragma once

#include "demoforge/learn/jobs.h"

// As in learn/jobs.h, for shelves.
namespace demoforge::learn {

Json train_shelf(const Recipe& recipe, const std::vector<std::string>& data, const fs::path& run,
                 const Workplace& workplace);
Evaluation evaluate_shelf(const fs::path& run, const Json& settings, const Workplace& workplace);

}  // namespace demoforge::learn
