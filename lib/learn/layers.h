#pragma once

#include "demoforge/learn/network.h"

namespace demoforge::learn {

// Linear layers of the given widths, from the inputs on, with leaky ReLU between them.
class Perceptron : public torch::nn::Module {
 public:
  // `last_gain` scales the last layer's first weights.
  explicit Perceptron(const std::vector<int64_t>& widths, double last_gain = 1) {
    for (size_t i = 1; i < widths.size(); ++i) {
      const double gain = i + 1 == widths.size() ? last_gain : std::sqrt(2.0);
      const double scale = gain / std::sqrt(static_cast<double>(widths[i - 1]));
      const std::string name = std::to_string(i);
      weights_.push_back(
          register_parameter("weight" + name, torch::randn({widths[i - 1], widths[i]}) * scale));
      biases_.push_back(register_parameter("bias" + name, torch::zeros({widths[i]})));
    }
  }

  // Along the last dimension.
  Tensor forward(const Tensor& inputs) const {
    Tensor state = inputs.flatten(0, -2);
    for (size_t i = 0; i < weights_.size(); ++i) {
      if (i > 0) torch::leaky_relu_(state);
      state = state.mm(weights_[i]).add_(biases_[i]);
    }
    if (inputs.dim() == 2) return state;
    std::vector<int64_t> shape = inputs.sizes().vec();
    shape.back() = -1;
    return state.view(shape);
  }

 private:
  std::vector<Tensor> weights_, biases_;
};

inline std::shared_ptr<Perceptron> add_perceptron(torch::nn::Module& owner, const std::string& name,
                                                  const std::vector<int64_t>& widths,
                                                  double last_gain = 1) {
  return owner.register_module(name, std::make_shared<Perceptron>(widths, last_gain));
}

}  // namespace demoforge::learn
