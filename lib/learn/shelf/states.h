#pragma once

#include "demoforge/learn/jobs.h"
#include "demoforge/shelf/push_world.h"

namespace demoforge::learn {

// What the trainers keep of one state. They render its images and its visibility again.
struct ShelfState {
  shelf::Scene scene;
  std::vector<shelf::Push> pushes;
  std::vector<float> push_gains;
  std::vector<uint8_t> valid;
  shelf::Voxels targets;  // y_push, then y_grasp
  size_t chosen_push;
  shelf::Pushed outcome;  // of that push

  // Right for left. The shelf and its cameras are symmetric, so the labels hold.
  ShelfState mirrored(const shelf::Grid& grid) const;
};

struct ShelfStates {
  // Throws InputError, also for scenes that are meant for testing.
  static ShelfStates load(const std::vector<std::string>& folders, const Workplace& workplace);

  int voxel_mm = 0;
  std::vector<std::vector<ShelfState>> chains;
  Json data;  // for run.json
};

}  // namespace demoforge::learn
