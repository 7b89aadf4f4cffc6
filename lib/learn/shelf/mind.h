#pragma once

#include "demoforge/core/json.h"
#include "demoforge/learn/shelf/knowledge.h"

namespace demoforge::learn {

// The three networks of a shelf run, each of which trains in the subfolder of its name.
struct Mind {
  // With fresh weights.
  Mind(const Json& recipe, int voxel_mm, const std::string& device);
  // A finished run's. Throws InputError.
  static Mind load(const fs::path& run, const std::string& device);

  std::map<std::string, Model*> stages() {
    return {{"estimator", &estimator}, {"policies", &choosers}, {"belief", &believer}};
  }
  std::string weights_sha256() const;
  shelf::Sight look(const shelf::Scene& scene, size_t camera) const;

  shelf::Grid grid;
  int image_size;
  size_t heads;
  Model estimator, choosers, believer;
};

}  // namespace demoforge::learn
