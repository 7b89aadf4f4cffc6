#pragma once

#include <bitset>

#include "demoforge/learn/shelf/networks.h"
#include "demoforge/shelf/images.h"
#include "demoforge/shelf/pushes.h"

// What the robot has made of its images and its own pushes. It never sees the scene itself.
namespace demoforge::learn {

// Occupancy and classes. It lasts through pushes.
class Belief {
 public:
  static constexpr Channels kInputs = {3, 2 * shelf::kKnownClasses + 3};

  explicit Belief(const shelf::Grid& grid);

  // Evidence, which the next update takes in.
  void note_push(const shelf::Push& push, double travel);
  void note(const shelf::Sight& sight);

  // Takes the network's next step for each belief. Returns the network's inputs.
  static Batch update(const Model& believer, std::span<Belief* const> beliefs);

  std::span<const float> occupancy() const { return std::span(maps_).first(grid_.voxels()); }
  // 1 where the probability is over a half.
  shelf::Voxels occupied() const;
  // The likeliest for each column.
  shelf::Voxels classes() const;

 private:
  float* write_inputs(float* out) const;

  shelf::Grid grid_;
  std::vector<float> maps_;
  // Since the last push.
  shelf::Voxels hits_, empties_, seen_classes_, swept_;
  int views_ = 0;
  bool just_pushed_ = false;
};

// DiVE's estimates of the view, push and grasp targets, for the views since the last push.
class Resolvability {
 public:
  static Channels inputs(size_t heads) { return {heads + 2, 1}; }

  Resolvability(const shelf::Grid& grid, size_t heads)
      : grid_(grid), maps_(heads * grid.voxels()) {}

  // Takes the network's next step for each, with its own sight. Returns the network's inputs.
  static Batch update(const Model& estimator, std::span<Resolvability* const> estimates,
                      std::span<const shelf::Sight> sights, std::span<const size_t> cameras);

  std::span<float> view() { return std::span(maps_).first(grid_.voxels()); }
  std::span<const float> push() const {
    return std::span(maps_).subspan(grid_.voxels(), grid_.voxels());
  }
  const std::bitset<shelf::kCameras>& visited() const { return visited_; }

  // The inputs of the choosers. Each estimate has the same number of candidates, or all have none.
  static Batch batch_of(std::span<Resolvability* const> estimates,
                        std::span<const shelf::Push> candidates);

 private:
  shelf::Grid grid_;
  std::vector<float> maps_;
  std::bitset<shelf::kCameras> visited_;
};

}  // namespace demoforge::learn
