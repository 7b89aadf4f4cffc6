#pragma once

#include "demoforge/dataset/episode.h"
#include "demoforge/push/environment.h"

// A pushing episode's arrays and metadata, which docs/releases.md describes.
namespace demoforge::push {

inline constexpr const char* kImagesName = "images";

// The steps of an episode, as they are played.
class Recorder {
 public:
  // Steps the environment. Give a label at every step, or at none.
  void step(Environment& environment, Action action, std::optional<Action> label = std::nullopt);
  // `metadata` holds the key, the body's path and the rules; the rest is added here.
  dataset::Episode finish(const Environment& environment, const glyph::Body& body,
                          const Start& start, Json metadata) const;

 private:
  std::vector<Observation> observations_;
  std::vector<Observation> next_observations_;
  std::vector<Action> actions_;
  std::vector<Action> labels_;
  std::vector<double> rewards_;
};

// A typed view of an episode, to which it refers.
struct Record {
  // Throws DataError unless the metadata and the arrays' types and shapes are right.
  explicit Record(const dataset::Episode& episode);

  size_t steps() const { return actions.size(); }
  std::span<const uint8_t> frame(size_t step) const;

  const Json& metadata;
  char32_t character;
  Start start;
  Rules rules;
  std::span<const Observation> observations;
  std::span<const Observation> next_observations;
  std::span<const Action> actions;
  std::span<const Action> labels;  // the planner's own actions; empty where they were executed
  std::span<const double> rewards;
  std::span<const double> timestamps;
  std::span<const uint8_t> terminated;
  std::span<const uint8_t> truncated;
  std::span<const uint8_t> images;
  int image_size = 0;  // 0 without frames
};

void add_frames(dataset::Episode& episode, const glyph::Body& body, int image_size);

Json format_start(const Start& start);
Start parse_start(const Json& reset_options);

// The most steps in a row in which nothing moves.
size_t longest_idle_run(const Record& record);
// The greatest distance between one action and the next.
double largest_action_jump_px(const Record& record);

}  // namespace demoforge::push
