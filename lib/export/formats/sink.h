#pragma once

#include "demoforge/dataset/release.h"
#include "demoforge/push/start.h"

// Writers of other tools' formats.
namespace demoforge::exports {

// A pushing episode of N steps. `agent_pos`, `object_pose`, `goal_pose` and `pixels` have N + 1
// rows, so that none of the formats loses the end. `actions`, `labels` (in recovery data),
// `rewards`, `terminated` and `truncated` have N.
struct Trajectory {
  size_t index;
  size_t steps;
  dataset::Episode data;
  std::shared_ptr<const push::Shape> shape;  // null for an imported episode

  const dataset::Array& at(const std::string& name) const { return data.arrays.at(name); }
  // The first N rows of an array.
  dataset::Array rows(const std::string& name) const;
  // Those rows of some float32 arrays, side by side.
  dataset::Array joined(const std::vector<std::string>& names) const;
};

struct Destination {
  fs::path folder;
  std::string name;  // that the folder will have once it is finished
  int image_size;    // 0 for a policy that sees the state
  Json rules;        // as in metadata
  bool has_labels;

  // The keys that a policy may see, as demoforge/Push-v1 names them.
  std::vector<std::string> inputs() const;
  // For gymnasium.make.
  Json environment_arguments() const;
  // Throws InputError if the episode would not replay in that environment.
  void require_same_world(const Trajectory& trajectory) const;
};

class Sink {
 public:
  virtual ~Sink() = default;
  // Does the costly part, on any thread. The results are called in order, one at a time.
  virtual std::function<void()> prepare(std::shared_ptr<const Trajectory> trajectory) = 0;
  virtual void finish() = 0;
};

using SinkMaker = std::function<std::unique_ptr<Sink>(const Destination&)>;

std::unique_ptr<Sink> make_zarr_sink(const Destination& destination);
std::unique_ptr<Sink> make_robomimic_sink(const Destination& destination);
std::unique_ptr<Sink> make_minari_sink(const Destination& destination);

}  // namespace demoforge::exports
