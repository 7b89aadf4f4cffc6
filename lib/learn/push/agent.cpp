#include "demoforge/learn/push/agent.h"

#include "demoforge/core/error.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "demoforge/learn/run.h"
#include "demoforge/push/rules.h"

namespace demoforge::learn {
namespace {

using dataset::Array;
using dataset::Dtype;

std::shared_ptr<Network> make_network(const Design& design, uint64_t seed) {
  seed_networks(seed);
  return design.is_mixture() ? make_mixture(design.shape()) : make_baseline(design.shape());
}

std::string digest_of(const glyph::Body& body) {
  return Sha256().add(bytes_of(body.triangles)).hex();
}

}  // namespace

Agent::Agent(const Json& recipe, const Json& setup, const std::string& device)
    : design_(recipe["model"], decode_utf8(setup["characters"].get<std::string>())),
      rules_(push::rules_from(setup["rules"])),
      image_size_(setup["image_size"]),
      model_(make_network(design_, recipe["seed"]), device) {}

std::unique_ptr<Agent> Agent::load(const fs::path& run, const std::string& device) {
  const FinishedRun finished(run, "push");
  auto agent = std::make_unique<Agent>(finished.description["recipe"],
                                       finished.description["setup"], device);
  agent->model_.load_weights(finished.weights, run.string());
  agent->weights_sha256_ = finished.weights.digest();
  return agent;
}

Agent::Memory Agent::begin(const push::Shape& shape, uint64_t seed) const {
  const double radius_px = rules_.physics.pusher_radius_px;
  Memory memory(seed);
  memory.situation_.letter = design_.letter_of(shape.body.character);
  if (design_.uses_outline()) {
    memory.outline_ = outlines_.get(digest_of(shape.body),
                                    [&] { return std::make_shared<Outline>(shape, radius_px); });
    memory.situation_.outline = memory.outline_.get();
  }
  if (design_.shape().sees_images) {
    memory.camera_ = std::make_unique<push::Renderer>(shape.body, radius_px, image_size_);
    memory.frames_.resize(2 * memory.camera_->frame_bytes());
  }
  return memory;
}

// Turns each true glyph pose into a frame, and leaves only what the network makes of that.
void Agent::perceive(std::span<Memory* const> memories,
                     std::vector<push::Observation>& observations) const {
  const uint64_t count = memories.size();
  Batch batch;
  const std::span<float> letters = add_floats(batch, "pose_letters", {count});
  Array& frames = batch["pose_frames"] = {{Dtype::kUint8, {count, image_size_, image_size_, 3}}};
  for (size_t i = 0; i < count; ++i) {
    Memory& memory = *memories[i];
    const std::span<uint8_t> latest = std::span(memory.frames_).last(memory.frames_.size() / 2);
    if (memory.started_) std::ranges::copy(latest, memory.frames_.begin());
    memory.camera_->draw(observations[i], latest);
    if (!memory.started_) std::ranges::copy(latest, memory.frames_.begin());
    observations[i].glyph_x = observations[i].glyph_y = observations[i].glyph_angle = 0;
    append(frames.bytes, latest);
    letters[i] = static_cast<float>(memory.situation_.letter);
  }
  if (!design_.is_mixture()) return;
  const Array poses = model_.predict("poses", batch);
  for (size_t i = 0; i < count; ++i) {
    const std::span<const float> pose = poses.values<float>().subspan(3 * i, 3);
    observations[i].glyph_x = pose[0];
    observations[i].glyph_y = pose[1];
    observations[i].glyph_angle = pose[2];
  }
}

void Agent::queue_actions(std::span<Memory* const> memories) const {
  const uint64_t count = memories.size();
  const bool with_frames = design_.shape().sees_images && !design_.is_mixture();
  Batch batch;
  const std::span<float> letters = add_floats(batch, "letters", {count});
  const std::span<float> noise = add_floats(batch, "noise", {count, kNoiseSize});
  if (with_frames)
    batch["frames"].layout = {Dtype::kUint8, {count, 2, image_size_, image_size_, 3}};
  std::vector<float> features;
  for (size_t i = 0; i < count; ++i) {
    Memory& memory = *memories[i];
    design_.encoding().add_features(memory.situation_, features);
    letters[i] = static_cast<float>(memory.situation_.letter);
    for (float& value : noise.subspan(i * kNoiseSize, kNoiseSize)) value = memory.random_.normal();
    if (with_frames) append(batch["frames"].bytes, memory.frames_);
  }
  std::ranges::copy(features,
                    add_floats(batch, "features", {count, features.size() / count}).begin());

  const Array codes = model_.predict("actions", batch);
  for (size_t i = 0; i < count; ++i) {
    for (size_t step = 0; step < design_.executed_steps(); ++step) {
      const float* code = &codes.values<float>()[2 * (i * design_.predicted_steps() + step)];
      const Vec2 target = design_.encoding().decode(memories[i]->situation_, {code[0], code[1]});
      if (!std::isfinite(target.x + target.y)) throw Error("the policy's action is not finite");
      memories[i]->queued_.push_back(push::action_towards(target));
    }
  }
}

std::vector<push::Action> Agent::act(std::span<Memory* const> memories,
                                     std::span<const push::Observation> observations) const {
  std::vector<push::Observation> known(observations.begin(), observations.end());
  if (design_.shape().sees_images) perceive(memories, known);
  std::vector<Memory*> undecided;
  for (size_t i = 0; i < memories.size(); ++i) {
    Situation& situation = memories[i]->situation_;
    situation.previous = std::exchange(memories[i]->started_, true) ? situation.current : known[i];
    situation.current = known[i];
    if (memories[i]->queued_.empty()) undecided.push_back(memories[i]);
  }
  if (!undecided.empty()) queue_actions(undecided);
  std::vector<push::Action> actions;
  for (Memory* memory : memories) {
    actions.push_back(memory->queued_.front());
    memory->queued_.pop_front();
  }
  return actions;
}

push::Policy::Actor Agent::actor(const push::Shape& shape, uint64_t seed) const {
  const auto memory = std::make_shared<Memory>(begin(shape, seed));
  return [this, memory](const push::Observation& observation) {
    return act(std::array{memory.get()}, {&observation, 1}).front();
  };
}

}  // namespace demoforge::learn
