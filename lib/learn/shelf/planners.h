#pragma once

#include "demoforge/learn/shelf/mind.h"

namespace demoforge::learn {

// What a planner may know when it chooses.
struct Turn {
  const Belief& belief;
  const shelf::Sight& sight;                    // the last
  size_t camera;                                // that it came from
  const std::bitset<shelf::kCameras>& visited;  // since the last push
  bool may_push;
  uint64_t seed;  // the same for every planner

  std::vector<shelf::Push> candidates(const shelf::Grid& grid) const;
};

struct Choice {
  size_t camera = 0;
  std::optional<shelf::Push> push;  // in place of the view
  double view_gain = 0, push_gain = 0;
};

// The highest score among those not visited.
size_t best_camera(std::span<const float> scores, const std::bitset<shelf::kCameras>& visited);

// Called once after each action of one episode.
using ShelfPlanner = std::function<Choice(const Turn&)>;

// `method` is a value of `methods` in schemas/shelf-eval.schema.json. The planner refers to `mind`.
ShelfPlanner make_shelf_planner(const std::string& method, const Mind& mind);

}  // namespace demoforge::learn
