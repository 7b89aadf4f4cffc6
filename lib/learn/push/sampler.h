#pragma once

#include "demoforge/core/random.h"
#include "demoforge/learn/batch.h"
#include "demoforge/learn/push/demonstrations.h"
#include "demoforge/learn/push/design.h"

namespace demoforge::learn {

// Draws training batches, as networks.h describes them. Windows never cross episodes.
class Sampler {
 public:
  // Refers to `data` and `design`. With `by_episode`, short episodes weigh as much as long ones.
  Sampler(const Demonstrations& data, const Design& design, bool by_episode, int workers);

  Batch draw(size_t size, Random& random) const;

 private:
  struct Moment {
    size_t episode;
    size_t step;
  };

  Moment draw_moment(Random& random) const;
  Situation situation(Moment moment, const Outline* outline = nullptr) const;
  void tabulate(size_t first_episode, size_t end_episode);
  void write_features(Moment moment, std::span<float> row) const;
  void add_pose_examples(Batch& batch, size_t size, Random& random) const;

  const Demonstrations& data_;
  const Design& design_;
  bool by_episode_;
  size_t feature_count_;
  std::vector<size_t> first_steps_;  // of each episode among all steps, and then their number
  std::vector<int> letters_;
  // The mixtures' features cost more than a small network's update, so they are worked out once.
  std::vector<int16_t> table_;
};

}  // namespace demoforge::learn
