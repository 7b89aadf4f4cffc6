#include "demoforge/push/game.h"

#include "demoforge/core/error.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/text.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/record.h"
#include "demoforge/push/rules.h"

namespace demoforge::push {

Playground::Playground(Json table, const dataset::Assets& bodies, int workers) {
  table = resolve_settings(std::move(table), Schema(Schema::load("push")), "the environment");
  rules_ = rules_from(table);
  require_stable_servo(rules_.physics);
  goals_ = goals_of(table);
  const dataset::Assets files =
      bodies.empty() ? load_glyph_set(table, {.workers = workers}).files : bodies;
  for (const auto& [path, shape] : parse_shapes(files)) pieces_.push_back({path, shape});
  planners_ = decltype(planners_)(pieces_.size());
}

std::shared_ptr<const Planner> Playground::planner(size_t piece) const {
  return planners_[piece].get(0,
                              [&] { return make_planner("fast", *pieces_[piece].shape, rules_); });
}

void require_finite(Vec2 target) {
  if (std::isfinite(target.x) && std::isfinite(target.y)) return;
  throw InputError("the action ({}, {}) is not finite", target.x, target.y);
}

Game::Play& Game::play() const {
  if (!play_) throw Error("call reset first");
  return *play_;
}

size_t Game::choose_piece(const Json& options, Random& random) const {
  const std::vector<Playground::Piece>& pieces = playground_->pieces();
  if (!options.contains("letter") && !options.contains("body")) return random.below(pieces.size());
  std::vector<size_t> matching;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const std::string letter = encode_utf8({&pieces[i].shape->body.character, 1});
    if (options.value("letter", letter) == letter &&
        options.value("body", pieces[i].path) == pieces[i].path) {
      matching.push_back(i);
    }
  }
  if (matching.empty()) {
    throw InputError("reset: {} is not among the environment's glyphs",
                     options.value("body", options.value("letter", "")));
  }
  return matching[random.below(matching.size())];
}

void Game::reset(uint64_t seed, const Json& options) {
  static const Schema schema(Schema::load("push-reset"));
  if (const auto fault = options.is_null() ? std::nullopt : schema.find_fault(options)) {
    throw InputError("reset: {}", *fault);
  }
  Random random(seed);
  const size_t piece = choose_piece(options, random);
  const Shape& shape = *playground_->pieces()[piece].shape;
  const std::vector<Goal>& goals = playground_->goals();
  Start start =
      sample_start(shape, playground_->rules(), goals[random.below(goals.size())].choice, random);
  if (!options.empty()) {
    Json given = format_start(start);
    given.update(options);
    start = parse_start(given);
  }
  play_.reset(new Play{piece, start, random, {shape, playground_->rules(), start}});
}

void Game::step(Vec2 target) {
  Play& now = play();
  require_finite(target);
  now.rollout.step(now.environment, action_towards(target));
}

void Game::render(int size, std::span<uint8_t> frame) {
  Play& now = play();
  now.renderers
      .try_emplace(size, playground_->pieces()[now.piece].shape->body,
                   playground_->rules().physics.pusher_radius_px, size)
      .first->second.draw(now.environment.observe(), frame);
}

Action Game::expert_action() {
  Play& now = play();
  const State& state = now.environment.state();
  if (!now.planner) now.planner = playground_->planner(now.piece);
  std::optional<Action> action = now.expert ? now.expert(state) : std::nullopt;
  if (!action) {  // it gives up after a while without progress, which is not its own fault here
    now.expert = now.planner->controller(now.start.goal, now.random.next());
    action = now.expert(state);
  }
  return action.value_or(action_towards(state.pusher));
}

Json Game::reset_options() const {
  Json options = format_start(play().start);
  options["body"] = playground_->pieces()[piece()].path;
  return options;
}

}  // namespace demoforge::push
