#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/dataset/task.h"
#include "demoforge/learn/recipe.h"

// Training and evaluation, from start to end, for every task.
namespace demoforge::learn {

struct Workplace {
  dataset::Tasks tasks;
  Execution execution;
  std::string device = "cpu";
  std::function<void(const std::string&)> note = [](const std::string& /*remark*/) {};
};

struct Evaluation {
  Json scores;
  std::string table;  // the same, for people
};

// Makes a run, or resumes it. Returns its last metrics, with its size and its weights' digest.
Json train_run(const Recipe& recipe, const std::vector<std::string>& data, const fs::path& run,
               const Workplace& workplace);

// `overrides` set the keys of schemas/TASK-eval.schema.json.
Evaluation evaluate_run(const fs::path& run, const std::vector<std::string>& overrides,
                        const Workplace& workplace);

}  // namespace demoforge::learn
