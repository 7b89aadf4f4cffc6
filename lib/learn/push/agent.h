#pragma once

#include <deque>

#include "demoforge/core/files.h"
#include "demoforge/core/shared_cache.h"
#include "demoforge/learn/model.h"
#include "demoforge/learn/push/design.h"
#include "demoforge/push/policy.h"
#include "demoforge/push/renderer.h"

namespace demoforge::learn {

// A policy in closed loop. It uses no planner and no simulator. Any thread may use it.
class Agent final : public push::Policy {
 public:
  // What the agent keeps during one episode. An agent that sees images is shown frames, and is
  // never told the glyph's pose.
  class Memory {
   private:
    friend class Agent;
    explicit Memory(uint64_t seed) : random_(seed) {}

    Random random_;
    Situation situation_;
    bool started_ = false;
    std::shared_ptr<const Outline> outline_;
    std::unique_ptr<push::Renderer> camera_;
    Bytes frames_;  // the last two
    std::deque<push::Action> queued_;
  };

  // With fresh weights, from run.json's `recipe` and `setup`.
  Agent(const Json& recipe, const Json& setup, const std::string& device);
  // A finished run's. Throws InputError.
  static std::unique_ptr<Agent> load(const fs::path& run, const std::string& device);

  const Design& design() const { return design_; }
  const push::Rules& rules() const { return rules_; }
  Model& model() { return model_; }

  // Refers to `shape`.
  Memory begin(const push::Shape& shape, uint64_t seed) const;
  // One action for each episode, from one query of the network.
  std::vector<push::Action> act(std::span<Memory* const> memories,
                                std::span<const push::Observation> observations) const;

  std::string weights_sha256() const override { return weights_sha256_; }
  void require_character(char32_t character) const override { design_.letter_of(character); }
  Actor actor(const push::Shape& shape, uint64_t seed) const override;

 private:
  void perceive(std::span<Memory* const> memories,
                std::vector<push::Observation>& observations) const;
  void queue_actions(std::span<Memory* const> memories) const;

  Design design_;
  push::Rules rules_;
  uint64_t image_size_;
  Model model_;
  std::string weights_sha256_;
  mutable SharedCache<std::string, Outline> outlines_;
};

}  // namespace demoforge::learn
