#include "demoforge/learn/carry/jobs.h"

#include "demoforge/carry/robot.h"
#include "demoforge/core/error.h"
#include "demoforge/core/intervals.h"
#include "demoforge/core/parallel.h"
#include "demoforge/export/comparison.h"
#include "demoforge/learn/carry/carrier.h"
#include "demoforge/learn/carry/dagger.h"
#include "demoforge/learn/carry/ppo.h"

namespace demoforge::learn {
namespace {

using carry::Score;

std::vector<std::string> row_of(const std::string& label, const Json& scores) {
  const auto count = [&](const char* key, const char* interval) {
    return fmt::format("{} of {} ({:.0f}% to {:.0f}%)", scores[key].dump(), scores["tasks"].dump(),
                       100 * scores[interval][0].get<double>(),
                       100 * scores[interval][1].get<double>());
  };
  std::vector<std::string> row = {label, count("successes", "interval"),
                                  count("strict", "strict_interval")};
  for (const char* key : {"margin", "speed_error", "yaw_error"}) {
    row.push_back(fmt::format("{:.3f}", scores[key].get<double>()));
  }
  return row;
}

}  // namespace

Json train_carry(const Recipe& recipe, const std::vector<std::string>& data, const fs::path& folder,
                 const Workplace& workplace) {
  set_math_threads(1);
  if (recipe.settings["model"]["kind"] == "student") {
    return train_student(recipe, data, folder, workplace);
  }
  if (!data.empty()) throw InputError("--data: a teacher learns from its own experience alone");
  Carrier teacher(recipe.settings, workplace.device);
  RunWriter run(folder, {{"recipe", recipe.settings}, {"data", Json::array()}});
  train_teacher(teacher.model(), run, workplace);
  Json summary = summarize_run(run, teacher.model());
  if (summary["spheres"] < carry::kMaxSpheres) {
    workplace.note(fmt::format("warning: the curriculum reached only {} sphere(s)",
                               summary["spheres"].dump()));
  }
  return summary;
}

Json score_carrier(const carry::Policy& policy, const Json& settings, const Execution& execution) {
  std::vector<Score> scores(settings["trials"].get<size_t>());
  Progress progress("evaluating", scores.size(), execution.show_progress);
  parallel_for(scores.size(), execution.workers, [&](size_t i) {
    const uint64_t seed = derive_seed(fmt::format("carry trial {} {}", settings["seed"].dump(), i));
    scores[i] = play(policy, {seed, settings["spheres"]});
    progress.advance();
  });
  const auto mean = [&](auto sum) {
    std::vector<double> means;
    for (const Score& score : scores) means.push_back(score.mean(score.*sum));
    return mean_of(means);
  };
  const size_t successes = std::ranges::count_if(scores, &Score::survived);
  const size_t strict = std::ranges::count_if(scores, &Score::strict);
  return {{"tasks", scores.size()},
          {"successes", successes},
          {"interval", wilson_interval(successes, scores.size())},
          {"strict", strict},
          {"strict_interval", wilson_interval(strict, scores.size())},
          {"margin", mean(&Score::margin_sum)},
          {"speed_error", mean(&Score::speed_error_sum)},
          {"yaw_error", mean(&Score::yaw_error_sum)}};
}

Evaluation evaluate_carry(const fs::path& run, const Json& settings, const Workplace& workplace) {
  set_math_threads(1);
  const std::shared_ptr<Carrier> policy = Carrier::load(run, workplace.device);
  if (settings["spheres"] > policy->max_spheres()) {
    workplace.note(fmt::format("warning: {} has trained with only {} sphere(s)", run.string(),
                               policy->max_spheres()));
  }
  if (settings["shuffle_slots"]) policy->shuffle_slots();
  Evaluation result{score_carrier(*policy, settings, workplace.execution)};
  exports::Table table = {"",
                          {{"", "none dropped", "strict", "margin", "speed", "yaw"},
                           row_of(policy->sees_spheres() ? "teacher" : "student", result.scores)}};
  for (const auto& baseline : {carry::make_hand_policy(), carry::make_level_policy()}) {
    if (!settings["baselines"]) break;
    const Json scores = score_carrier(*baseline, settings, workplace.execution);
    result.scores["baselines"][baseline->name()] = scores;
    table.rows.push_back(row_of(baseline->name(), scores));
  }
  result.scores.update({{"spheres", settings["spheres"]},
                        {"seed", settings["seed"]},
                        {"engine", carry::engine_version()},
                        {"weights_sha256", policy->model().weights().digest()}});
  result.table = table.to_text();
  result.table += fmt::format(
      "{} sphere(s) for 20 s in {}, with 95% Wilson intervals; the mean margin in m, and the mean "
      "errors of speed and yaw rate\n",
      settings["spheres"].dump(), carry::engine_version());
  return result;
}

}  // namespace demoforge::learn
