#include "demoforge/learn/push/rollouts.h"

#include <list>
#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/intervals.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/fill.h"
#include "demoforge/dataset/pipeline.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/push/record.h"
#include "demoforge/push/rules.h"
#include "demoforge/push/task.h"

namespace demoforge::learn {
namespace {

constexpr size_t kTrialsPerBatch = 65;

struct Player {
  push::Environment environment;
  Agent::Memory memory;
  Rollout& rollout;
};

void play_together(const Agent& agent, std::list<Player> players, Progress& progress) {
  while (!players.empty()) {
    throw_if_interrupted();
    std::vector<Agent::Memory*> memories;
    std::vector<push::Observation> observations;
    for (Player& player : players) {
      memories.push_back(&player.memory);
      observations.push_back(player.environment.observe());
    }
    const std::vector<push::Action> actions = agent.act(memories, observations);
    auto action = actions.begin();
    players.remove_if([&](Player& player) {
      Rollout& rollout = player.rollout;
      player.environment.step(rollout.actions.emplace_back(*action++));
      rollout.success = player.environment.terminated();
      rollout.final_coverage = player.environment.coverage();
      rollout.best_coverage = std::max(rollout.best_coverage, rollout.final_coverage);
      if (player.environment.done()) progress.advance();
      return player.environment.done();
    });
  }
}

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
  const push::Rules rules = push::rules_from(rule_settings);
  push::Environment environment(*trial.shape, rules, trial.start);
  push::Recorder recorder;
  for (const push::Action action : rollout.actions) recorder.step(environment, action);
  return recorder.finish(
      environment, trial.shape->body, trial.start,
      {{"key", key}, {"attempt", 0}, {"body", trial.body_path}, {"rules", rule_settings}});
}

}  // namespace

std::vector<Rollout> roll_out(const Agent& agent, const std::vector<Trial>& trials, int max_steps,
                              const Execution& execution) {
  push::Rules rules = agent.rules();
  rules.max_steps = max_steps;
  std::vector<Rollout> rollouts(trials.size());
  Progress progress("evaluating", trials.size(), execution.show_progress);
  set_math_threads(1);
  const size_t batches = (trials.size() + kTrialsPerBatch - 1) / kTrialsPerBatch;
  parallel_for(batches, execution.workers, [&](size_t batch) {
    std::list<Player> players;
    const size_t end = std::min((batch + 1) * kTrialsPerBatch, trials.size());
    for (size_t i = batch * kTrialsPerBatch; i < end; ++i) {
      const Trial& trial = trials[i];
      players.push_back({{*trial.shape, rules, trial.start},
                         agent.begin(*trial.shape, trial.seed()),
                         rollouts[i]});
    }
    play_together(agent, std::move(players), progress);
  });
  return rollouts;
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

void save_rollouts(const Trials& trials, const std::vector<Rollout>& rollouts, const Json& rules,
                   const std::string& weights_sha256, const fs::path& folder,
                   const Execution& execution) {
  const auto task = push::make_task();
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
  pipeline["push"].update({{"font", fonts}, {"policy", "sha256:" + weights_sha256}});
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

}  // namespace demoforge::learn
