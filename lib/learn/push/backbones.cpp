#include "demoforge/learn/push/backbones.h"

#include <torch/nn/modules/activation.h>
#include <torch/nn/modules/normalization.h>

namespace demoforge::learn {
namespace {

namespace nn = torch::nn;

constexpr int64_t kGroups = 8;
constexpr int64_t kKeypoints = 32;
constexpr int64_t kConditionSize = 256;
constexpr int64_t kTimeSize = 128;

nn::Conv2d convolution(int64_t inputs, int64_t outputs, int64_t kernel, int64_t stride) {
  return nn::Conv2d(
      nn::Conv2dOptions(inputs, outputs, kernel).stride(stride).padding(kernel / 2).bias(false));
}

class ImageBlock : public nn::Module {
 public:
  ImageBlock(int64_t inputs, int64_t outputs) {
    const int64_t stride = inputs == outputs ? 1 : 2;
    path_ = register_module("path", nn::Sequential(convolution(inputs, outputs, 3, stride),
                                                   nn::GroupNorm(kGroups, outputs), nn::ReLU(),
                                                   convolution(outputs, outputs, 3, 1),
                                                   nn::GroupNorm(kGroups, outputs)));
    if (stride == 2) shortcut_ = register_module("shortcut", convolution(inputs, outputs, 1, 2));
  }

  Tensor forward(const Tensor& input) {
    return torch::relu(path_->forward(input) + (shortcut_ ? shortcut_(input) : input));
  }

 private:
  nn::Sequential path_;
  nn::Conv2d shortcut_ = nullptr;
};

nn::Sequential two_layers(int64_t inputs) {
  return nn::Sequential(nn::Linear(inputs, kConditionSize), nn::SiLU(),
                        nn::Linear(kConditionSize, kConditionSize));
}

}  // namespace

ImageEncoder::ImageEncoder()
    : output_(register_module("output", nn::Linear(2 * kKeypoints, kOutputs))) {
  int64_t channels = 32;
  layers_->push_back(convolution(3, channels, 5, 2));
  layers_->push_back(nn::GroupNorm(kGroups, channels));
  layers_->push_back(nn::ReLU());
  for (const int64_t width : {32, 32, 64, 64, 128, 128, 256, 256}) {
    layers_->push_back(std::make_shared<ImageBlock>(std::exchange(channels, width), width));
  }
  layers_->push_back(convolution(channels, kKeypoints, 1, 1));
  register_module("layers", layers_);
}

Tensor ImageEncoder::forward(const Tensor& frames) {
  const Tensor maps =
      layers_->forward(frames.permute({0, 3, 1, 2}).contiguous().to(torch::kFloat) / 255);
  const Tensor weights = maps.flatten(2).softmax(2).view_as(maps);
  const Tensor places = torch::linspace(-1, 1, maps.size(2), maps.options());
  return output_(torch::cat({weights.sum(2).matmul(places), weights.sum(3).matmul(places)}, 1));
}

class ActionUnet::Block : public nn::Module {
 public:
  Block(int64_t inputs, int64_t outputs)
      : first_(register_module("first", layer(inputs, outputs))),
        second_(register_module("second", layer(outputs, outputs))),
        film_(register_module("film", nn::Linear(kConditionSize, 2 * outputs))) {
    if (inputs != outputs) shortcut_ = register_module("shortcut", nn::Conv1d(inputs, outputs, 1));
  }

  Tensor forward(const Tensor& input, const Tensor& condition) {
    const std::vector<Tensor> film = film_(condition).unsqueeze(2).chunk(2, 1);
    return second_->forward(first_->forward(input) * (1 + film[0]) + film[1]) +
           (shortcut_ ? shortcut_(input) : input);
  }

 private:
  static nn::Sequential layer(int64_t inputs, int64_t outputs) {
    return nn::Sequential(nn::Conv1d(nn::Conv1dOptions(inputs, outputs, 3).padding(1)),
                          nn::GroupNorm(kGroups, outputs), nn::SiLU());
  }

  nn::Sequential first_, second_;
  nn::Linear film_;
  nn::Conv1d shortcut_ = nullptr;
};

ActionUnet::ActionUnet(int64_t context_size)
    : context_(register_module("context", two_layers(context_size))),
      time_(register_module("time", two_layers(kTimeSize))),
      down_(
          register_module("down", nn::Conv1d(nn::Conv1dOptions(128, 128, 4).stride(2).padding(1)))),
      output_(register_module("output", nn::Conv1d(128, 2, 1))),
      up_(register_module(
          "up",
          nn::ConvTranspose1d(nn::ConvTranspose1dOptions(256, 128, 4).stride(2).padding(1)))) {
  for (const auto& [inputs, outputs] : {std::pair{2, 128}, {128, 256}, {256, 256}, {256, 128}}) {
    blocks_.push_back(register_module("block" + std::to_string(blocks_.size()),
                                      std::make_shared<Block>(inputs, outputs)));
  }
}

Tensor ActionUnet::forward(const Tensor& chunks, const Tensor& times, const Tensor& context) {
  const Tensor phases =
      times.unsqueeze(1) * torch::logspace(0, -4, kTimeSize / 2, 10, times.options());
  const Tensor condition = torch::silu(context_->forward(context) +
                                       time_->forward(torch::cat({phases.sin(), phases.cos()}, 1)));
  const Tensor fine = blocks_[0]->forward(chunks.transpose(1, 2), condition);
  const Tensor coarse = blocks_[2]->forward(blocks_[1]->forward(down_(fine), condition), condition);
  return output_(blocks_[3]->forward(torch::cat({up_(coarse), fine}, 1), condition))
      .transpose(1, 2);
}

}  // namespace demoforge::learn
