#include "demoforge/learn/shelf/unet.h"

namespace demoforge::learn {

Convolution::Convolution(int64_t inputs, int64_t outputs, int64_t kernel, size_t dimensions,
                         double gain) {
  std::vector<int64_t> shape = {outputs, inputs};
  shape.resize(2 + dimensions, kernel);
  const Tensor weight = torch::randn(shape);
  weight_ = register_parameter("weight", weight * (gain / std::sqrt(weight[0].numel())));
  bias_ = register_parameter("bias", torch::zeros({outputs}));
}

Tensor Convolution::forward(const Tensor& maps, int64_t stride) const {
  const int64_t padding = weight_.size(2) / 2;
  return weight_.dim() == 4 ? torch::conv2d(maps, weight_, bias_, stride, padding)
                            : torch::conv3d(maps, weight_, bias_, stride, padding);
}

class Unet::Block : public torch::nn::Module {
 public:
  Block(int64_t inputs, int64_t width, size_t dimensions) {
    for (const std::string name : {"first", "second"}) {
      layers_.push_back(
          {register_module(name, std::make_shared<Convolution>(inputs, width, 3, dimensions, 1)),
           register_parameter(name + "_scale", torch::ones({width})),
           register_parameter(name + "_shift", torch::zeros({width}))});
      inputs = width;
    }
  }

  Tensor forward(Tensor maps) const {
    constexpr int64_t kGroups = 8;
    for (const Layer& layer : layers_) {
      maps = torch::group_norm(layer.convolution->forward(maps), kGroups, layer.scale, layer.shift)
                 .relu_();
    }
    return maps;
  }

 private:
  struct Layer {
    std::shared_ptr<Convolution> convolution;
    Tensor scale, shift;
  };
  std::vector<Layer> layers_;
};

Unet::Unet(const shelf::Grid& grid, Channels inputs, Channels outputs, int64_t width,
           size_t dimensions)
    : layers_(static_cast<int64_t>(grid.layers)),
      inputs_(inputs),
      outputs_(outputs),
      dimensions_(dimensions) {
  const auto channels = [&](Channels some) {
    return static_cast<int64_t>(dimensions == 2 ? some.count(grid) : some.volumes + some.planes);
  };
  const auto add = [&](const std::string& name, int64_t from, int64_t to, double gain) {
    return register_module(name, std::make_shared<Convolution>(from, to, 1, dimensions, gain));
  };
  first_ = add("first", channels(inputs), width, 1);
  last_ = add("last", 2 * width, channels(outputs), 0);
  // A learned code for each column, since shadows depend on where the cameras are.
  std::vector<int64_t> shape = {width, static_cast<int64_t>(grid.across),
                                static_cast<int64_t>(grid.deep)};
  if (dimensions == 3) shape.insert(shape.begin() + 1, 1);
  places_ = register_parameter("places", torch::zeros(shape));
  const std::array<std::array<int64_t, 2>, 5> widths = {{{1, 1}, {1, 2}, {2, 3}, {2, 2}, {1, 1}}};
  for (const auto& [from, to] : widths) {
    blocks_.push_back(
        register_module("block" + std::to_string(blocks_.size()),
                        std::make_shared<Block>(from * width, to * width, dimensions)));
  }
  narrowers_ = {add("narrow0", 3 * width, 2 * width, 1), add("narrow1", 2 * width, width, 1)};
}

Tensor Unet::shrink(const Tensor& maps) const {
  return dimensions_ == 2 ? torch::avg_pool2d(maps, 2) : torch::avg_pool3d(maps, 2);
}

Tensor Unet::grow(const Tensor& maps, const Tensor& like) const {
  return dimensions_ == 2 ? torch::upsample_nearest2d(maps, like.sizes().slice(2))
                          : torch::upsample_nearest3d(maps, like.sizes().slice(2));
}

Tensor Unet::forward(const Tensor& maps) {
  Tensor inputs = maps;
  if (dimensions_ == 3) {
    const auto volumes = static_cast<int64_t>(inputs_.volumes);
    inputs = torch::cat(
        {maps.slice(1, 0, volumes * layers_).unflatten(1, {volumes, layers_}),
         maps.slice(1, volumes * layers_).unsqueeze(2).expand({-1, -1, layers_, -1, -1})},
        1);
  }
  const Tensor stem = first_->forward(inputs) + places_;
  const Tensor fine = blocks_[0]->forward(stem);
  const Tensor middle = blocks_[1]->forward(shrink(fine));
  const Tensor coarse = blocks_[2]->forward(shrink(middle));
  const Tensor risen = blocks_[3]->forward(grow(narrowers_[0]->forward(coarse), middle) + middle);
  const Tensor top = blocks_[4]->forward(grow(narrowers_[1]->forward(risen), fine) + fine);
  Tensor outputs = last_->forward(torch::cat({top, stem}, 1));
  if (dimensions_ == 2) return outputs;
  const auto volumes = static_cast<int64_t>(outputs_.volumes);
  return torch::cat({outputs.slice(1, 0, volumes).flatten(1, 2), outputs.slice(1, volumes).mean(2)},
                    1);
}

}  // namespace demoforge::learn
