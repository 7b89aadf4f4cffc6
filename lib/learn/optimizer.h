#pragma once

#include <ATen/core/ivalue.h>  // first, or Clang cannot parse libtorch 1.13 as C++20

#include "demoforge/core/files.h"
#include "demoforge/core/json_fwd.h"
#include "demoforge/learn/network.h"

namespace demoforge::learn {

// AdamW with averaged weights. All parameters, and all gradients, become views of one tensor, so
// that an update takes a few operations in all instead of a few for each layer.
class Optimizer {
 public:
  explicit Optimizer(const Network& network);

  // Uses the gradients, and clears them. `settings` are a recipe's [train].
  void step(const Json& settings, int64_t update);
  bool is_finite() const;
  void swap_with_average();

  void save_checkpoint(int64_t update, const fs::path& path) const;
  // Returns the number of updates done, which is 0 if there is no such file.
  int64_t load_checkpoint(const fs::path& path);

 private:
  Tensors state() const;

  Tensor weights_, gradients_, average_, first_moment_, second_moment_, scratch_;
};

}  // namespace demoforge::learn
