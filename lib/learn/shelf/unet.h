#pragma once

#include <ATen/core/ivalue.h>  // first, or Clang cannot parse libtorch 1.13 as C++20

#include "demoforge/learn/network.h"
#include "demoforge/learn/shelf/networks.h"

namespace demoforge::learn {

// With a kernel of 1 or 3 in each of its two or three dimensions.
class Convolution : public torch::nn::Module {
 public:
  Convolution(int64_t inputs, int64_t outputs, int64_t kernel, size_t dimensions, double gain);
  Tensor forward(const Tensor& maps, int64_t stride = 1) const;

 private:
  Tensor weight_, bias_;
};

// Three levels, each of two convolutions with GroupNorm and ReLU. In two dimensions, the layers of
// a volume are channels. It starts by answering 0 everywhere.
class Unet : public torch::nn::Module {
 public:
  Unet(const shelf::Grid& grid, Channels inputs, Channels outputs, int64_t width,
       size_t dimensions);
  Tensor forward(const Tensor& maps);

 private:
  class Block;
  Tensor shrink(const Tensor& maps) const;
  Tensor grow(const Tensor& maps, const Tensor& like) const;

  int64_t layers_;
  Channels inputs_, outputs_;
  size_t dimensions_;
  Tensor places_;
  std::shared_ptr<Convolution> first_, last_;
  std::vector<std::shared_ptr<Convolution>> narrowers_;
  std::vector<std::shared_ptr<Block>> blocks_;
};

}  // namespace demoforge::learn
