#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/text.h"
#include "demoforge/push/game.h"
#include "demoforge/push/record.h"
#include "demoforge/push/rules.h"
#include "support.h"

namespace demoforge::python {
namespace {

using dataset::Array;
using dataset::Dtype;
using PlaygroundPointer = std::shared_ptr<push::Playground>;

uint64_t checked_side(int size) {
  if (size < 0 || size > push::kMaxImageSize) {
    throw InputError("image_size: expected up to {}, not {}", push::kMaxImageSize, size);
  }
  return size;
}

// Games that step together. A single environment is a batch of one.
class Games {
 public:
  Games(const PlaygroundPointer& playground, size_t count, int image_size, int workers)
      : side_(checked_side(image_size)), workers_(workers) {
    for (size_t i = 0; i < count; ++i) games_.emplace_back(playground);
  }

  // Resets each game whose flag is set, with its seed; steps the others if there are actions.
  nb::tuple advance(const InputArray<double, 2>& actions, const InputArray<bool, 1>& resets,
                    const InputArray<uint64_t, 1>& seeds, const std::string& options_text) {
    const uint64_t count = games_.size();
    const bool steps = actions.size() > 0;
    if (resets.size() != count || seeds.size() != count ||
        (steps && (actions.shape(0) != count || actions.shape(1) != 2))) {
      throw InputError("expected {} actions of two numbers", count);
    }
    const Json options = options_text.empty() ? Json() : parse_argument(options_text);
    const auto target = [&](size_t i) { return Vec2{actions(i, 0), actions(i, 1)}; };
    for (size_t i = 0; steps && i < count; ++i) {  // before any game moves
      if (!resets(i)) push::require_finite(target(i));
    }
    Array states = Array::allocate({Dtype::kFloat32, {count, 8}});
    Array scores = Array::allocate({Dtype::kFloat64, {count, std::tuple_size_v<Scores>}});
    Array frames = Array::allocate({Dtype::kUint8, {count, side_, side_, 3}});
    {
      const Exclusively turn(mutex_);
      parallel_for(count, workers_, [&](size_t i) {
        if (resets(i)) {
          games_[i].reset(seeds(i), options);
        } else if (steps) {
          games_[i].step(target(i));
        }
        states.values<push::Observation>()[i] = games_[i].environment().observe();
        scores.values<Scores>()[i] = scores_of(games_[i]);
        draw(i, side_, frames.bytes.data() + i * side_ * side_ * 3);
      });
    }
    return nb::make_tuple(to_numpy(std::move(states)), to_numpy(std::move(scores)),
                          to_numpy(std::move(frames)));
  }

  // The first game's step, with as little as possible for Python to unpack.
  nb::tuple step_one(double x, double y) {
    Array frame = Array::allocate({Dtype::kUint8, {side_, side_, 3}});
    std::array<push::Observation, 1> state{};
    Scores scores{};
    {
      const Exclusively turn(mutex_);
      games_.at(0).step({x, y});
      state[0] = games_[0].environment().observe();
      scores = scores_of(games_[0]);
      draw(0, side_, frame.bytes.data());
    }
    return nb::make_tuple(copy_to_numpy<push::Observation>(state, Dtype::kFloat32, {8}), scores,
                          side_ > 0 ? to_numpy(std::move(frame)) : nb::none());
  }

  nb::object render(size_t game, int size) {
    const uint64_t side = checked_side(size);
    Array frame = Array::allocate({Dtype::kUint8, {side, side, 3}});
    {
      const Exclusively turn(mutex_);
      draw(game, side, frame.bytes.data());
    }
    return to_numpy(std::move(frame));
  }

  nb::object expert_actions() {
    std::vector<push::Action> actions(games_.size());
    {
      const Exclusively turn(mutex_);
      parallel_for(games_.size(), workers_,
                   [&](size_t i) { actions[i] = games_[i].expert_action(); });
    }
    return copy_to_numpy<push::Action>(actions, Dtype::kFloat32, {actions.size(), 2});
  }

  std::string history(size_t game) {
    const Exclusively turn(mutex_);
    return Json{{"options", games_.at(game).reset_options()},
                {"actions", games_[game].rollout().actions}}
        .dump();
  }

  push::Rollout rollout() {
    const Exclusively turn(mutex_);
    return games_.at(0).rollout();
  }

 private:
  // As demoforge/push.py names them.
  using Scores = std::array<double, 7>;

  static Scores scores_of(const push::Game& game) {
    const push::Environment& now = game.environment();
    return {now.reward(),
            now.terminated() ? 1.0 : 0.0,
            now.truncated() ? 1.0 : 0.0,
            now.coverage(),
            std::max(game.rollout().best_coverage, now.coverage()),
            static_cast<double>(now.steps()),
            static_cast<double>(game.piece())};
  }

  void draw(size_t game, uint64_t side, uint8_t* frame) {
    if (side > 0) games_.at(game).render(static_cast<int>(side), {frame, side * side * 3});
  }

  std::mutex mutex_;
  std::vector<push::Game> games_;
  uint64_t side_;
  int workers_;
};

// The tasks of eval, and the rollouts so far.
struct Evaluation {
  explicit Evaluation(const std::vector<std::string>& overrides) {
    const Json settings = settings_from("push-eval", overrides);
    Json rules = push::rule_settings(push::default_push_table());
    rules["max_steps"] = settings["max_steps"];
    run_interruptibly([&] {
      trials = push::choose_trials(settings, {rules}, default_workers());
      scorer.emplace(trials, settings, rules, "python");
      playground = std::make_shared<push::Playground>(rules, trials.bodies, 1);
    });
  }
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;

  std::string options(size_t index) const {
    Json given = push::format_start(trials.list.at(index).start);
    given["body"] = trials.list[index].body_path;
    return given.dump();
  }

  std::string conclude() const {
    if (rollouts.size() != trials.list.size()) throw Error("not every task has been played");
    Json report;
    run_interruptibly([&] { report = scorer->conclude(rollouts, {default_workers()}); });
    return report.dump();
  }

  push::Trials trials;
  std::optional<push::Scorer> scorer;
  PlaygroundPointer playground;
  std::vector<push::Rollout> rollouts;
};

PlaygroundPointer make_playground(const std::string& table, const dataset::Assets& bodies) {
  PlaygroundPointer playground;
  run_interruptibly([&] {
    playground =
        std::make_shared<push::Playground>(parse_argument(table), bodies, default_workers());
  });
  return playground;
}

std::vector<std::string> letters_of(const push::Playground& playground) {
  std::vector<std::string> letters;
  for (const auto& piece : playground.pieces())
    letters.push_back(encode_utf8({&piece.shape->body.character, 1}));
  return letters;
}

}  // namespace

void bind_push(nb::module_& module) {
  nb::class_<push::Playground>(module, "Playground")
      .def("letters", letters_of)
      .def("max_steps",
           [](const push::Playground& playground) { return playground.rules().max_steps; });
  module.def("make_playground", make_playground);
  nb::class_<Games>(module, "Games")
      .def(nb::init<const PlaygroundPointer&, size_t, int, int>())
      .def("advance", &Games::advance)
      .def("step_one", &Games::step_one)
      .def("render", &Games::render)
      .def("expert_actions", &Games::expert_actions)
      .def("history", &Games::history);
  nb::class_<Evaluation>(module, "Evaluation")
      .def(nb::init<const std::vector<std::string>&>())
      .def("__len__", [](const Evaluation& own) { return own.trials.list.size(); })
      .def("playground", [](const Evaluation& own) { return own.playground; })
      .def("options", &Evaluation::options)
      .def("keep", [](Evaluation& own, Games& games) { own.rollouts.push_back(games.rollout()); })
      .def("conclude", &Evaluation::conclude);
}

}  // namespace demoforge::python
