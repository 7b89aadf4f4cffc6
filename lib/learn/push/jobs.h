#pragma once

#include "demoforge/learn/jobs.h"

// As in learn/jobs.h, for pushing.
namespace demoforge::learn {

Json train_push(const Recipe& recipe, const std::vector<std::string>& data, const fs::path& run,
                const Workplace& workplace);
Evaluation evaluate_push(const fs::path& run, const Json& settings, const Workplace& workplace);

}  // namespace demoforge::learn
