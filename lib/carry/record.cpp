#include "demoforge/carry/record.h"

#include "demoforge/core/error.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/text.h"

namespace demoforge::carry {
namespace {

using dataset::Dtype;

dataset::Layouts layouts_of(uint64_t steps, uint64_t spheres) {
  return {{"proprioception", {Dtype::kFloat32, {steps, 12}}},
          {"spheres", {Dtype::kFloat32, {steps, spheres, 9}}},
          {"contact_maps", {Dtype::kBool, {steps, kMapSide, kMapSide}}},
          {"configurations", {Dtype::kFloat32, {steps, 7 + kJoints}}},
          {"controller_states", {Dtype::kFloat32, {steps, 8}}},
          {"kicks", {Dtype::kFloat32, {steps, spheres, 2}}},
          {"actions", {Dtype::kFloat32, {steps, 4}}},
          {"teacher_actions", {Dtype::kFloat32, {steps, 4}}},
          {"rewards", {Dtype::kFloat64, {steps}}},
          {"terminated", {Dtype::kBool, {steps}}},
          {"truncated", {Dtype::kBool, {steps}}}};
}

}  // namespace

void Recorder::step(Action action, Action teacher_action) {
  const Observation observation = referee().observe();
  proprioception_.push_back(observation.own);
  spheres_.insert(spheres_.end(), observation.spheres.begin(), observation.spheres.end());
  contact_maps_.push_back(observation.contacts);
  configurations_.push_back(environment_.robot().configuration());
  controller_states_.push_back(environment_.robot().controller().state());
  const Kick* kick = referee().next_kick();
  for (size_t i = 0; i < observation.spheres.size(); ++i) {
    const Vec2 change = kick != nullptr ? (*kick)[i] : Vec2{};
    kicks_.insert(kicks_.end(), {static_cast<float>(change.x), static_cast<float>(change.y)});
  }
  teacher_actions_.push_back(clamp_action(teacher_action));
  environment_.step(actions_.emplace_back(clamp_action(action)));
  rewards_.push_back(referee().reward());
}

dataset::Episode Recorder::finish(Json metadata) const {
  const Scenario& scenario = referee().scenario();
  const Score& score = referee().score();
  metadata.update({{"seed", std::to_string(scenario.seed())},
                   {"spheres", scenario.spheres()},
                   {"model", model_path(scenario.spheres())},
                   {"engine", engine_version()},
                   {"success", score.survived()},
                   {"strict", score.strict()},
                   {"margin", score.mean(score.margin_sum)},
                   {"speed_error", score.mean(score.speed_error_sum)},
                   {"yaw_error", score.mean(score.yaw_error_sum)}});
  auto episode = dataset::Episode::zeros(layouts_of(score.steps, scenario.spheres()));
  episode.metadata = std::move(metadata);
  episode.fill("proprioception", proprioception_);
  episode.fill("spheres", spheres_);
  episode.fill("contact_maps", contact_maps_);
  episode.fill("configurations", configurations_);
  episode.fill("controller_states", controller_states_);
  episode.fill("kicks", kicks_);
  episode.fill("actions", actions_);
  episode.fill("teacher_actions", teacher_actions_);
  episode.fill("rewards", rewards_);
  episode.arrays.at("terminated").bytes.back() = referee().terminated() ? 1 : 0;
  episode.arrays.at("truncated").bytes.back() = referee().truncated() ? 1 : 0;
  return episode;
}

Record::Record(const dataset::Episode& episode) : metadata(episode.metadata) {
  static const Schema schema(Schema::load("carry-episode"));
  schema.require(metadata, "metadata");
  count = metadata["spheres"];
  episode.require(layouts_of(episode.length_of("actions", kEpisodeSteps), count));
  proprioception = episode.arrays.at("proprioception").values<Proprioception>();
  spheres = episode.arrays.at("spheres").values<Sphere>();
  contact_maps = episode.arrays.at("contact_maps").values<ContactMap>();
  actions = episode.arrays.at("actions").values<Action>();
  teacher_actions = episode.arrays.at("teacher_actions").values<Action>();
}

Scenario Record::scenario() const {
  const auto seed = parse_number<uint64_t>(metadata["seed"].get<std::string>());
  if (!seed) throw DataError("metadata: seed: expected a whole number below 2^64");
  return {*seed, static_cast<int>(count)};
}

}  // namespace demoforge::carry
