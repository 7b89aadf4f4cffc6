#include "demoforge/learn/jobs.h"

#include "demoforge/core/settings.h"
#include "demoforge/learn/carry/jobs.h"
#include "demoforge/learn/push/jobs.h"
#include "demoforge/learn/run.h"
#include "demoforge/learn/shelf/jobs.h"

namespace demoforge::learn {
namespace {

struct Jobs {
  decltype(&train_push) train;
  decltype(&evaluate_push) evaluate;
};

const std::map<std::string, Jobs> kJobsByTask = {{"push", {train_push, evaluate_push}},
                                                 {"carry", {train_carry, evaluate_carry}},
                                                 {"shelf", {train_shelf, evaluate_shelf}}};

}  // namespace

Json train_run(const Recipe& recipe, const std::vector<std::string>& data, const fs::path& run,
               const Workplace& workplace) {
  return kJobsByTask.at(recipe.settings["task"]).train(recipe, data, run, workplace);
}

Evaluation evaluate_run(const fs::path& run, const std::vector<std::string>& overrides,
                        const Workplace& workplace) {
  const std::string task = read_run(run)["recipe"]["task"];
  return kJobsByTask.at(task).evaluate(run, settings_from(task + "-eval", overrides), workplace);
}

}  // namespace demoforge::learn
