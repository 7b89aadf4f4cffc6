#pragma once

#include "demoforge/core/shared_cache.h"
#include "demoforge/push/goals.h"
#include "demoforge/push/planner.h"
#include "demoforge/push/renderer.h"
#include "demoforge/push/rollouts.h"

// Pushing for callers who choose the actions themselves, episode after episode.
namespace demoforge::push {

// The bodies, goals and rules that games share. Any thread may use it.
class Playground {
 public:
  struct Piece {
    std::string path;
    std::shared_ptr<const Shape> shape;
  };

  // `table` holds keys of [push]. Without `bodies`, they are built from its font. Throws
  // InputError.
  Playground(Json table, const dataset::Assets& bodies, int workers);
  Playground(const Playground&) = delete;
  Playground& operator=(const Playground&) = delete;

  const Rules& rules() const { return rules_; }
  const std::vector<Piece>& pieces() const { return pieces_; }
  const std::vector<Goal>& goals() const { return goals_; }
  std::shared_ptr<const Planner> planner(size_t piece) const;

 private:
  Rules rules_;
  std::vector<Goal> goals_;
  std::vector<Piece> pieces_;
  mutable std::vector<SharedCache<int, Planner>> planners_;  // of one entry each
};

// Throws InputError.
void require_finite(Vec2 target);

// Everything but reset throws Error until the first reset.
class Game {
 public:
  explicit Game(std::shared_ptr<const Playground> playground)
      : playground_(std::move(playground)) {}

  // `options` are null, or follow schemas/push-reset.schema.json. Throws InputError.
  void reset(uint64_t seed, const Json& options);
  // The target is clamped to the arena. Throws InputError unless it is finite.
  void step(Vec2 target);
  void render(int size, std::span<uint8_t> frame);
  // What the fast planner would do now.
  Action expert_action();

  const Environment& environment() const { return play().environment; }
  const Rollout& rollout() const { return play().rollout; }
  size_t piece() const { return play().piece; }
  // Resetting with these and repeating the rollout's actions gives this very state.
  Json reset_options() const;

 private:
  struct Play {
    size_t piece;
    Start start;
    Random random;
    Environment environment;
    Rollout rollout{};
    std::map<int, Renderer> renderers{};  // by size
    std::shared_ptr<const Planner> planner{};
    Controller expert{};
  };
  Play& play() const;
  size_t choose_piece(const Json& options, Random& random) const;

  std::shared_ptr<const Playground> playground_;
  std::unique_ptr<Play> play_;
};

}  // namespace demoforge::push
