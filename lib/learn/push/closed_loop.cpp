#include "demoforge/learn/push/closed_loop.h"

#include <list>

#include "demoforge/core/parallel.h"

namespace demoforge::learn {
namespace {

using namespace push;

constexpr size_t kTrialsPerBatch = 65;

struct Player {
  Environment environment;
  Agent::Memory memory;
  Rollout& rollout;
};

void play_together(const Agent& agent, std::list<Player> players, Progress& progress) {
  while (!players.empty()) {
    throw_if_interrupted();
    std::vector<Agent::Memory*> memories;
    std::vector<Observation> observations;
    for (Player& player : players) {
      memories.push_back(&player.memory);
      observations.push_back(player.environment.observe());
    }
    const std::vector<Action> actions = agent.act(memories, observations);
    auto action = actions.begin();
    players.remove_if([&](Player& player) {
      player.rollout.step(player.environment, *action++);
      if (player.environment.done()) progress.advance();
      return player.environment.done();
    });
  }
}

}  // namespace

std::vector<Rollout> roll_out(const Agent& agent, const std::vector<Trial>& trials, int max_steps,
                              const Execution& execution) {
  Rules rules = agent.rules();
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

}  // namespace demoforge::learn
