#pragma once

#include <ATen/core/ivalue.h>  // first, or Clang cannot parse libtorch 1.13 as C++20

#include "demoforge/learn/network.h"

namespace demoforge::learn {

// Turns a history of sets into one vector. Absent slots must hold zeros, and change nothing.
class SetEncoder : public torch::nn::Module {
 public:
  // From `sets` and `present`, as in inputs.h, to [B, outputs].
  virtual Tensor forward(const Tensor& sets, const Tensor& present) = 0;

  int64_t outputs = 0;
};

// `name` is a value of model.encoder in schemas/carry-recipe.schema.json.
std::shared_ptr<SetEncoder> make_set_encoder(const std::string& name, int64_t frames,
                                             int64_t features);

}  // namespace demoforge::learn
