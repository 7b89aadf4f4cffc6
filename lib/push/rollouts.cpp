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
  const auto mean = [&](const auto& value) {
    std::vector<double> values;
    for (const Rollout* rollout : rollouts) values.push_back(static_cast<double>(value(*rollout)));
    return mean_of(values);
  };
  const size_t successes = std::ranges::count(rollouts, true, &Rollout::success);
  return {{"tasks", rollouts.size()},
          {"successes", successes},
          {"interval", wilson_interval(successes, rollouts.size())},
          {"final_coverage", mean([](const Rollout& one) { return one.final_coverage; })},
          {"best_coverage", mean([](const Rollout& one) { return one.best_coverage; })},
          {"steps", mean([](const Rollout& one) { return one.actions.size(); })}};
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

Json draft_of_rollouts(const Trials& trials, const Json& rules, const std::string& policy) {
  const auto task = make_task();
  std::set<std::string> fonts;
  for (const Trial& trial : trials.list) {
    fonts.insert("sha256:" + trial.shape->body.font_outlines_sha256);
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

  return draft;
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

Scorer::Scorer(const Trials& trials, const Json& settings, Json rules, const std::string& policy)
    : trials_(trials), rules_(std::move(rules)), folder_(settings["rollouts"].get<std::string>()) {
  rules_["max_steps"] = settings["max_steps"];
  if (folder_.empty()) return;
  draft_ = draft_of_rollouts(trials, rules_, policy);
  // Without a digest, nothing shows that earlier rollouts are this policy's.
  const Json earlier = dataset::ReleaseWriter(folder_, {make_task()}).earlier_draft();
  if (!earlier.is_null() && (earlier != draft_ || !policy.starts_with("sha256:"))) {
    throw InputError("rollouts: {} holds other episodes; choose an empty folder", folder_.string());
  }
}

void Scorer::save(const std::vector<Rollout>& rollouts, const Execution& execution) const {
  const auto task = make_task();
  const std::string identity = draft_.dump();
  const auto store = [&](size_t i) {
    const Trial& trial = trials_.list[i];
    const std::string key = dataset::format_key(glyph::character_slug(trial.shape->body.character),
                                                i, identity + std::to_string(i));
    const dataset::Episode episode = record(trial, rollouts[i], rules_, key);
    dataset::Item item{.stored = dataset::encode(episode, {})};
    item.row.describe(episode, task->summarize(episode));
    item.row.describe(item.stored, {});
    return item;
  };

  std::map<std::string, std::vector<size_t>> by_shard;
  for (size_t i = 0; i < trials_.list.size(); ++i) {
    const std::string stem = fs::path(trials_.list[i].body_path).stem();
    by_shard[dataset::kShardFolder + stem + ".tar"].push_back(i);
  }
  dataset::FixedRelease release{task, draft_, trials_.bodies};
  for (const auto& shard : by_shard) {
    release.shards.push_back(
        {shard.first, shard.second.size(), [&](size_t at) { return store(shard.second[at]); }});
  }
  write_release(release, folder_, execution);
}

Json Scorer::conclude(const std::vector<Rollout>& rollouts, const Execution& execution) const {
  if (!folder_.empty()) save(rollouts, execution);
  Json report = summarize_rollouts(trials_.list, rollouts);
  report.update({{"task_set", trials_.origin},
                 {"tasks_sha256", trials_.sha256()},
                 {"max_steps", rules_["max_steps"]},
                 {"success_coverage", rules_["success_coverage"]}});
  return report;
}

}  // namespace demoforge::push
