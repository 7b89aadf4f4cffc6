#pragma once

#include "demoforge/carry/policy.h"
#include "demoforge/learn/jobs.h"

// As in learn/jobs.h, for carrying.
namespace demoforge::learn {

Json train_carry(const Recipe& recipe, const std::vector<std::string>& data, const fs::path& run,
                 const Workplace& workplace);
Evaluation evaluate_carry(const fs::path& run, const Json& settings, const Workplace& workplace);

// Plays the trials that `settings` name in MuJoCo. No training episode draws their seeds.
Json score_carrier(const carry::Policy& policy, const Json& settings, const Execution& execution);

}  // namespace demoforge::learn
