// The smallest whole task: a walker on a line steps towards 0. See docs/adding-a-task.md.
#include <fmt/core.h>

#include <algorithm>

#include "demoforge/core/random.h"
#include "demoforge/dataset/audit.h"
#include "demoforge/dataset/compare.h"
#include "demoforge/dataset/generate.h"

namespace {

using namespace demoforge;
using namespace demoforge::dataset;

Layouts layouts_of(uint64_t steps) {
  return {{"positions", {Dtype::kFloat32, {steps}}}, {"actions", {Dtype::kFloat32, {steps}}}};
}

// The engine. Generation and replay both go through it.
Episode walk(float position, const std::vector<float>& actions, Json metadata) {
  std::vector<float> positions;
  for (const float action : actions) {
    positions.push_back(position);
    position += action;
  }
  Episode episode = Episode::zeros(layouts_of(actions.size()));
  episode.fill("positions", positions);
  episode.fill("actions", actions);
  episode.metadata = std::move(metadata);
  episode.metadata["success"] = std::abs(position) < 1e-3F;
  return episode;
}

class WalkPlan final : public Plan {
 public:
  WalkPlan(uint64_t seed, uint64_t episodes) : seed_(seed), groups_{{"walks", episodes}} {}

  const std::vector<Group>& groups() const override { return groups_; }
  Json libraries() const override { return Json::object(); }
  std::string describe(Slot slot) const override { return fmt::format("walk {}", slot.index); }
  std::string key(Slot slot) const override {
    return format_key("walk", slot.index, fmt::format("{} {}", seed_, slot.index));
  }

  std::variant<Episode, Rejection> attempt(Slot slot, int number) const override {
    Random random(derive_seed(fmt::format("{} {}", key(slot), number)));
    const auto start = static_cast<float>(random.uniform(-10, 10));
    std::vector<float> actions;
    for (float left = -start; std::abs(left) > 0; left -= actions.back()) {
      actions.push_back(std::clamp(left, -1.0F, 1.0F));
    }
    if (actions.size() < 2) return Rejection{"too_near"};
    return walk(start, actions, {{"key", key(slot)}, {"attempt", number}});
  }

 private:
  uint64_t seed_;
  std::vector<Group> groups_;
};

class WalkReplayer final : public Replayer {
 public:
  Replay replay(const Episode& episode) const override {
    const std::span<const float> actions = episode.arrays.at("actions").values<float>();
    const float start = episode.arrays.at("positions").values<float>()[0];
    Replay replay;
    compare_episodes(episode, walk(start, {actions.begin(), actions.end()}, episode.metadata),
                     replay);
    return replay;
  }
};

class WalkTask final : public Task {
 public:
  std::string name() const override { return "walk"; }
  int generator_version() const override { return 1; }
  std::string description() const override { return "A walker on a line steps towards 0.\n"; }
  Json schema() const override {
    return Json::parse(R"({"type": "object", "additionalProperties": false, "default": {},
      "properties": {"episodes": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 20}}})");
  }

  std::unique_ptr<Plan> plan(Json& pipeline, const PlanContext& /*context*/) const override {
    return std::make_unique<WalkPlan>(seed_of(pipeline), pipeline["walk"]["episodes"]);
  }
  std::unique_ptr<Replayer> replayer(ReplayContext /*context*/) const override {
    return std::make_unique<WalkReplayer>();
  }
  Summary summarize(const Episode& episode) const override {
    const uint64_t steps = episode.length_of("actions", 100);
    episode.require(layouts_of(steps));
    return summarize_episode(episode, steps, {"positions"}, {});
  }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const Tasks tasks = {std::make_shared<WalkTask>()};
  const Pipeline pipeline = Pipeline::resolve({{"task", "walk"}}, {}, tasks, "the example", {});
  generate(Generator(pipeline, {}, {}), argv[1], {.workers = 2});
  const Audit result = audit(Release(argv[1], tasks), {});
  fmt::print("{} episodes replayed, {} faults\n", result.replayed, result.failed.size());
}
