#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/dataset/task.h"
#include "demoforge/learn/recipe.h"

// Training and evaluation of pushing policies, from start to end.
namespace demoforge::learn {

struct Workplace {
  Execution execution;
  std::string device = "cpu";
  std::function<void(const std::string&)> note = [](const std::string& /*remark*/) {};
};

// Makes a run, or resumes it. Returns its last metrics, with its size and its weights' digest.
Json train_push(const Recipe& recipe, const std::vector<std::string>& data, const fs::path& run,
                const dataset::Tasks& tasks, const Workplace& workplace);

// `overrides` set the keys of schemas/eval.schema.json.
Json evaluate_push(const fs::path& run, const std::vector<std::string>& overrides,
                   const Workplace& workplace);

}  // namespace demoforge::learn
