#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/dataset/release.h"
#include "demoforge/push/environment.h"

namespace demoforge::learn {

struct Demonstration {
  char32_t character;
  std::string body_path;                     // empty for an imported episode
  std::shared_ptr<const push::Shape> shape;  // likewise
  push::Start start;
  std::vector<push::Observation> observations;
  std::vector<push::Action> targets;  // the planner's labels where there are any, else the actions
  // Each frame compressed, and only where drawing it again would not give the stored one.
  std::vector<Bytes> frames;
};

// Releases, read into memory and checked against their hashes. Nothing is cached on disk.
struct Demonstrations {
  // Throws InputError for releases that do not fit together, and DataError for damaged ones.
  static Demonstrations load(const std::vector<std::string>& folders, bool with_frames,
                             const dataset::Tasks& tasks, const Execution& execution);

  // Writes the frame before a step, as RGB.
  void frame(const Demonstration& episode, size_t step, std::span<uint8_t> pixels) const;

  std::vector<Demonstration> episodes;  // those of one body together
  dataset::Assets bodies;
  Json data;   // for run.json
  Json setup;  // likewise
  int image_size = 0;
  double pusher_radius_px = 0;
};

}  // namespace demoforge::learn
