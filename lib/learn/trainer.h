#pragma once

#include <functional>

#include "demoforge/core/random.h"
#include "demoforge/learn/model.h"
#include "demoforge/learn/run.h"

// The training loop, for every task.
namespace demoforge::learn {

struct Lesson {
  Json settings;  // the keys of a pushing recipe's [train] that concern the optimiser
  std::function<Batch(size_t size, Random& random)> draw_batch;
  // Called before the first update and after each checkpoint, with the number of updates done and
  // the status then. The model holds the averaged weights meanwhile.
  std::function<void(int64_t updates, const Json& status)> prepare;
  // For each line of metrics, and the final weights. It must not depend on the clock.
  std::function<Json()> status;
  // Points for the success curves, also from the averaged weights.
  std::function<Json()> score;
  int64_t score_every = 0;
  std::function<void(const std::string&)> note;  // of progress
  int math_threads = 1;
  // A batch goes through the network in slices of at most this size, which bounds memory. The loss
  // must then be a plain mean over the first dimension.
  int64_t max_slice = INT64_MAX;
};

// AdamW with warm-up, cosine decay and averaged weights. An update's randomness depends on its
// number alone, so a resumed run gives the weights of an unbroken one. Throws Error if the loss
// stops being finite, which leaves the last checkpoint as it was.
void train(Model& model, const Lesson& lesson, RunWriter& run);

// Its last metrics, with its size and its weights' digest.
Json summarize_run(const RunWriter& run, const Model& model);

// The share of the recipe's learning rate that an update uses; the first is number 1.
double rate_share(const Json& train_table, int64_t update);

}  // namespace demoforge::learn
