#include "demoforge/push/record.h"

#include "demoforge/core/error.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/text.h"
#include "demoforge/push/renderer.h"
#include "demoforge/push/rules.h"

namespace demoforge::push {
namespace {

using dataset::Array;
using dataset::Dtype;
using dataset::Episode;
using dataset::Layout;

constexpr double kIdleMotionPx = 0.02;

Layout frames_layout(uint64_t steps, uint64_t image_size) {
  return {Dtype::kUint8, {steps, image_size, image_size, 3}};
}

dataset::Layouts layouts_of(uint64_t steps, bool has_labels, uint64_t image_size) {
  dataset::Layouts layouts = {{"observations", {Dtype::kFloat32, {steps, 8}}},
                              {"next_observations", {Dtype::kFloat32, {steps, 8}}},
                              {"actions", {Dtype::kFloat32, {steps, 2}}},
                              {"rewards", {Dtype::kFloat64, {steps}}},
                              {"timestamps", {Dtype::kFloat64, {steps}}},
                              {"terminated", {Dtype::kBool, {steps}}},
                              {"truncated", {Dtype::kBool, {steps}}}};
  if (has_labels) layouts["labels"] = layouts.at("actions");
  if (image_size > 0) layouts[kImagesName] = frames_layout(steps, image_size);
  return layouts;
}

// 0 without frames. Frames of a wrong shape get a size that they do not have.
int image_size_of(const Episode& episode) {
  const auto found = episode.arrays.find(kImagesName);
  if (found == episode.arrays.end()) return 0;
  const std::vector<uint64_t>& shape = found->second.layout.shape;
  return static_cast<int>(std::clamp<uint64_t>(shape.size() > 1 ? shape[1] : 1, 1, kMaxImageSize));
}

template <class T>
std::span<const T> view(const Episode& episode, const std::string& name) {
  const auto found = episode.arrays.find(name);
  return found == episode.arrays.end() ? std::span<const T>() : found->second.values<T>();
}

}  // namespace

void Recorder::step(Environment& environment, Action action, std::optional<Action> label) {
  observations_.push_back(environment.observe());
  environment.step(action);
  next_observations_.push_back(environment.observe());
  actions_.push_back(action);
  rewards_.push_back(environment.reward());
  if (label) labels_.push_back(*label);
}

Episode Recorder::finish(const Environment& environment, const glyph::Body& body,
                         const Start& start, Json metadata) const {
  const size_t steps = actions_.size();
  Episode episode = Episode::zeros(layouts_of(steps, !labels_.empty(), 0));
  episode.fill("observations", observations_);
  episode.fill("next_observations", next_observations_);
  episode.fill("actions", actions_);
  episode.fill("rewards", rewards_);
  if (!labels_.empty()) episode.fill("labels", labels_);
  const std::span<double> timestamps = episode.arrays.at("timestamps").values<double>();
  for (size_t i = 0; i < steps; ++i) timestamps[i] = static_cast<double>(i) / kControlHz;
  episode.arrays.at("terminated").bytes.back() = environment.terminated() ? 1 : 0;
  episode.arrays.at("truncated").bytes.back() = environment.truncated() ? 1 : 0;

  metadata["letter"] = encode_utf8({&body.character, 1});
  metadata["reset_options"] = format_start(start);
  metadata["success"] = environment.terminated();
  metadata["coverage"] = environment.coverage();
  episode.metadata = std::move(metadata);
  return episode;
}

Record::Record(const Episode& episode) : metadata(episode.metadata) {
  static const Schema schema(Schema::load("push-episode"));
  schema.require(metadata, "metadata");
  if (metadata.contains("body") == metadata.contains("imported")) {
    throw DataError("metadata: expected either body or imported");
  }
  image_size = image_size_of(episode);
  episode.require(layouts_of(episode.length_of("actions", dataset::kMaxEpisodeBytes),
                             episode.arrays.contains("labels"), image_size));
  character = decode_utf8(metadata["letter"].get<std::string>()).front();
  start = parse_start(metadata["reset_options"]);
  rules = rules_from(metadata["rules"]);
  observations = view<Observation>(episode, "observations");
  next_observations = view<Observation>(episode, "next_observations");
  actions = view<Action>(episode, "actions");
  labels = view<Action>(episode, "labels");
  rewards = view<double>(episode, "rewards");
  timestamps = view<double>(episode, "timestamps");
  terminated = view<uint8_t>(episode, "terminated");
  truncated = view<uint8_t>(episode, "truncated");
  images = view<uint8_t>(episode, kImagesName);
}

std::span<const uint8_t> Record::frame(size_t step) const {
  const size_t bytes = images.size() / steps();
  return images.subspan(step * bytes, bytes);
}

void add_frames(Episode& episode, const glyph::Body& body, int image_size) {
  const auto observations = view<Observation>(episode, "observations");
  Array images = Array::allocate(frames_layout(observations.size(), image_size));
  Renderer renderer(body, rules_from(episode.metadata["rules"]).physics.pusher_radius_px,
                    image_size);
  const size_t bytes = renderer.frame_bytes();
  for (size_t step = 0; step < observations.size(); ++step) {
    renderer.draw(observations[step], std::span(images.bytes).subspan(step * bytes, bytes));
  }
  episode.arrays[kImagesName] = std::move(images);
}

Json format_start(const Start& start) {
  const auto pose = [](const Pose& p) { return Json{p.position.x, p.position.y, p.angle}; };
  return {{"initial_object_pose", pose(start.glyph)},
          {"initial_agent_pos", {start.pusher.x, start.pusher.y}},
          {"goal_pose", pose(start.goal)}};
}

Start parse_start(const Json& reset_options) {
  const auto point = [](const Json& list) { return Vec2{list.at(0), list.at(1)}; };
  const auto pose = [&](const Json& list) { return Pose{point(list), list.at(2)}; };
  return {.glyph = pose(reset_options.at("initial_object_pose")),
          .pusher = point(reset_options.at("initial_agent_pos")),
          .goal = pose(reset_options.at("goal_pose"))};
}

size_t longest_idle_run(const Record& record) {
  constexpr double kLeverPx = 100;  // turns an angle into the motion of a far point
  size_t longest = 0;
  size_t run = 0;
  for (size_t step = 0; step < record.steps(); ++step) {
    const Observation& before = record.observations[step];
    const Observation& after = record.next_observations[step];
    const bool idle = difference(before, after) < kIdleMotionPx &&
                      std::abs(after.glyph_angle - before.glyph_angle) * kLeverPx < kIdleMotionPx;
    run = idle ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return longest;
}

double largest_action_jump_px(const Record& record) {
  double largest = 0;
  for (size_t step = 1; step < record.steps(); ++step) {
    largest = std::max(
        largest, length(target_of(record.actions[step]) - target_of(record.actions[step - 1])));
  }
  return largest;
}

}  // namespace demoforge::push
