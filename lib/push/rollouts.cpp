#include "demoforge/push/rollouts.h"

#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/intervals.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/fill.h"
#include "demoforge/dataset/pipeline.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/push/record.h"
#include "demoforge/push/rules.h"
#include "demoforge/push/task.h"

namespace demoforge::push {
namespace {

Json summarize(const std::vector<const Rollout*>& rollouts) {
  const auto mean_of = [&](const auto& value) {
    double sum = 0;
    for (const Rollout* rollout : rollouts) sum += static_cast<double>(value(*rollout));
    return sum / static_cast<double>(rollouts.size());
  };
  const size_t successes = std::ranges::count(rollouts, true, &Rollout::success);
  return {{"tasks", rollouts.size()},
          {"successes", successes},
          {"interval", wilson_interval(successes, rollouts.size())},
          {"final_coverage", mean_of([](const Rollout& one) { return one.final_coverage; })},
          {"best_coverage", mean_of([](const Rollout& one) { return one.best_coverage; })},
          {"steps", mean_of([](const Rollout& one) { return one.actions.size(); })}};
}

dataset::Episode record(const Trial& trial, const Rollout& rollout, const Json& rule_settings,
                        const std::string& key) {
  const Rules rules = rules_from(rule_settings);
  Environment environment(*trial.shape, rules, trial.start);
  Recorder recorder;
  for (const Action action : rollout.actions) recorder.step(environment, action);
  return recorder.finish(
      environment, trial.shape->body, trial.start,
      {{"key", key}, {"attempt", 0}, {"body", trial.body_path}, {"rules", rule_settings}});
}

void save_rollouts(const Trials& trials, const std::vector<Rollout>& rollouts, const Json& rules,
                   const std::string& policy, const fs::path& folder, const Execution& execution) {
  const auto task = make_task();
  std::set<std::string> fonts;
  std::map<std::string, std::vector<size_t>> by_shard;
  for (size_t i = 0; i < trials.list.size(); ++i) {
    fonts.insert("sha256:" + trials.list[i].shape->body.font_outlines_sha256);
    const std::string stem = fs::path(trials.list[i].body_path).stem();
    by_shard[dataset::kShardFolder + stem + ".tar"].push_back(i);
  }
  const Json settings =
      dataset::Pipeline::resolve({{"task", "push"}}, {"release.name=rollouts"}, {task}, "eval", {})
          .settings;
  Json draft = dataset::draft_manifest(*task, settings["output"], settings["release"]);
  Json pipeline = {{"keep", "all"}, {"push", rules}, {"output", {{"image_size", 0}}}};
  pipeline["push"].update({{"font", fonts}, {"policy", policy}});
  draft["origins"] = Json::array({{{"pipeline", pipeline},
                                   {"sources", {{"tasks_sha256", trials.sha256()}}},
                                   {"tool", draft["tool"]},
                                   {"libraries", draft["libraries"]}}});

  const std::string identity = draft.dump();
  const auto store = [&](size_t i) {
    const Trial& trial = trials.list[i];
    const std::string key = dataset::format_key(glyph::character_slug(trial.shape->body.character),
                                                i, identity + std::to_string(i));
    const dataset::Episode episode = record(trial, rollouts[i], rules, key);
    dataset::Item item{.stored = dataset::encode(episode, {})};
    item.row.describe(episode, task->summarize(episode));
    item.row.describe(item.stored, {});
    return item;
  };
  dataset::FixedRelease release{task, draft, trials.bodies};
  for (const auto& shard : by_shard) {
    release.shards.push_back(
        {shard.first, shard.second.size(), [&](size_t at) { return store(shard.second[at]); }});
  }
  write_release(release, folder, execution);
}

}  // namespace

void Rollout::step(Environment& environment, Action action) {
  environment.step(actions.emplace_back(action));
  success = environment.terminated();
  final_coverage = environment.coverage();
  best_coverage = std::max(best_coverage, final_coverage);
}

Json summarize_rollouts(const std::vector<Trial>& trials, const std::vector<Rollout>& rollouts) {
  std::vector<const Rollout*> all;
  std::map<char32_t, std::vector<const Rollout*>> by_letter;
  for (size_t i = 0; i < trials.size(); ++i) {
    all.push_back(&rollouts[i]);
    by_letter[trials[i].shape->body.character].push_back(&rollouts[i]);
  }
  Json summary = summarize(all);
  for (const auto& letter : by_letter) {
    summary["letters"][encode_utf8({&letter.first, 1})] = summarize(letter.second);
  }
  return summary;
}

Json conclude_evaluation(const Trials& trials, const std::vector<Rollout>& rollouts,
                         const Json& settings, Json rules, const std::string& policy,
                         const Execution& execution) {
  rules["max_steps"] = settings["max_steps"];
  if (settings["rollouts"] != "") {
    save_rollouts(trials, rollouts, rules, policy, settings["rollouts"].get<std::string>(),
                  execution);
  }
  Json report = summarize_rollouts(trials.list, rollouts);
  report.update({{"task_set", trials.origin},
                 {"tasks_sha256", trials.sha256()},
                 {"max_steps", rules["max_steps"]},
                 {"success_coverage", rules["success_coverage"]}});
  return report;
}

}  // namespace demoforge::push
