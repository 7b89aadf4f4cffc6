#pragma once

#include "demoforge/learn/jobs.h"

namespace demoforge::learn {

// Fits a student to a teacher's releases, then to rounds in which it acts and the teacher labels.
// Each round is a release in the run's folder. Returns as train_run does.
Json train_student(const Recipe& recipe, const std::vector<std::string>& data,
                   const fs::path& folder, const Workplace& workplace);

}  // namespace demoforge::learn
