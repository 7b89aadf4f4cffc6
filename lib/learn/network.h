#pragma once

#include <torch/nn/module.h>

#include "demoforge/learn/batch.h"

namespace demoforge::learn {

using torch::Tensor;
using Tensors = std::map<std::string, Tensor>;

class Network : public torch::nn::Module {
 public:
  virtual Tensor loss(const Tensors& batch) = 0;
  virtual Tensor predict(const std::string& query, const Tensors& inputs) = 0;

  torch::Device device = torch::kCPU;
};

// On the CPU, the tensors refer to the arrays.
Tensors to_tensors(const Batch& batch, torch::Device device);
Tensor to_tensor(const dataset::Array& array);
dataset::Array to_array(const Tensor& tensor);

}  // namespace demoforge::learn
