#pragma once

#include <bitset>

#include "demoforge/shelf/images.h"
#include "demoforge/shelf/push_world.h"

namespace demoforge::shelf {

inline constexpr int kBudget = 25;

// One episode of looking and pushing. A view costs 1. A push costs 2, and includes a view.
class Exploration {
 public:
  // Starts with a random view.
  Exploration(Scene scene, int image_size, uint64_t seed);

  void view(size_t camera);
  // A push that would throw an object off the shelf is stopped before it starts, at full cost.
  void push(const Push& push);

  const Scene& scene() const { return scene_; }
  size_t camera() const { return camera_; }
  const Image& image() const { return image_; }
  // Of the rod in the last action; 0 after a view.
  double travel() const { return travel_; }
  // Since the last push.
  const std::bitset<kCameras>& visited() const { return visited_; }
  int spent() const { return spent_; }
  bool done() const { return spent_ >= kBudget; }

  // Objects that no camera showed at the start, and those of them that a view has shown since.
  size_t hidden() const { return hidden_; }
  size_t found() const { return hidden_ - still_hidden_.size(); }
  // Summed over the objects, from where they started.
  double displacement() const;

 private:
  Scene start_, scene_;
  Random random_;
  std::vector<size_t> still_hidden_;
  size_t hidden_;
  Image image_;
  size_t camera_ = 0;
  double travel_ = 0;
  std::bitset<kCameras> visited_;
  int spent_ = 0;
};

// Where the robot looks from after a push: high up, from the nearest column.
size_t camera_after(const Push& push, Random& random);

}  // namespace demoforge::shelf
