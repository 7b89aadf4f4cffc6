#pragma once

#include "demoforge/dataset/task.h"
#include "demoforge/push/planner.h"
#include "demoforge/push/policy.h"

namespace demoforge::push {

// How a pipeline's episodes are played and stored.
struct Method {
  Rules rules;
  std::string planner;
  bool keep_failures = false;
  double noise_px = 0;
  int image_size = 0;
  std::shared_ptr<const Policy> policy;  // if set, it acts and the planner only labels
};

// Plays episodes for one glyph. Any thread may use it.
class Demonstrator {
 public:
  // Refers to `method`.
  Demonstrator(std::shared_ptr<const Shape> shape, const Method& method);

  // `metadata` is as for Recorder::finish.
  std::variant<dataset::Episode, dataset::Rejection> demonstrate(const GoalChoice& goal,
                                                                 uint64_t seed,
                                                                 Json metadata) const;

 private:
  std::shared_ptr<const Shape> shape_;
  const Method& method_;
  std::unique_ptr<Planner> planner_;
};

}  // namespace demoforge::push
