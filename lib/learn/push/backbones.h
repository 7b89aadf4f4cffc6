#pragma once

#include <ATen/core/ivalue.h>  // first, or Clang cannot parse libtorch 1.13 as C++20
#include <torch/nn/modules/container/sequential.h>
#include <torch/nn/modules/conv.h>
#include <torch/nn/modules/linear.h>

#include "demoforge/learn/network.h"

// The baselines' larger parts, at the sizes that Push Any Letter (Lixin Xu, 2026) gives.
namespace demoforge::learn {

// A residual network with spatial-softmax keypoints.
class ImageEncoder : public torch::nn::Module {
 public:
  static constexpr int64_t kOutputs = 256;

  ImageEncoder();
  // From uint8 [B, S, S, 3].
  Tensor forward(const Tensor& frames);

 private:
  torch::nn::Sequential layers_;
  torch::nn::Linear output_;
};

// A one-dimensional U-Net over a chunk of actions, conditioned through FiLM.
class ActionUnet : public torch::nn::Module {
 public:
  explicit ActionUnet(int64_t context_size);
  // `chunks` is [B, H, 2], and `times` [B] lies in [0, 100].
  Tensor forward(const Tensor& chunks, const Tensor& times, const Tensor& context);

 private:
  class Block;
  torch::nn::Sequential context_, time_;
  std::vector<std::shared_ptr<Block>> blocks_;
  torch::nn::Conv1d down_, output_;
  torch::nn::ConvTranspose1d up_;
};

}  // namespace demoforge::learn
