#pragma once

#include "demoforge/dataset/fill.h"
#include "demoforge/dataset/pipeline.h"

namespace demoforge::dataset {

// One of `count` shares of a pipeline's shards, dealt in turn.
struct Part {
  uint64_t index = 0;
  uint64_t count = 1;

  // From "I/N". Throws InputError.
  static Part parse(std::string_view text);
};

struct PlannedShard {
  std::string path;
  Slot first;
  size_t slots;

  Slot slot(size_t position) const { return {first.group, first.index + position}; }
};

// Turns a pipeline's slots into episodes. Any thread may use it.
class Generator {
 public:
  // Throws InputError.
  Generator(Pipeline pipeline, Part part, PlanContext context);

  const Pipeline& pipeline() const { return pipeline_; }
  const Plan& plan() const { return *plan_; }
  Storage storage() const { return Storage::from(pipeline_.settings["output"]); }
  uint64_t max_attempts() const { return pipeline_.settings["max_attempts"]; }
  // Those of the part, in order of path.
  const std::vector<PlannedShard>& shards() const { return shards_; }
  Json draft() const;

  // Tries a slot until an episode passes its replay, from the very bytes that are to be stored.
  Outcome produce(Slot slot) const;

 private:
  std::variant<Item, Rejection> try_once(Slot slot, int attempt) const;

  Pipeline pipeline_;
  Part part_;
  std::unique_ptr<Plan> plan_;
  std::unique_ptr<Replayer> replayer_;
  std::vector<PlannedShard> shards_;
};

}  // namespace demoforge::dataset
