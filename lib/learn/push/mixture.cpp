#include <ATen/core/ivalue.h>  // first, or Clang cannot parse libtorch 1.13 as C++20
#include <torch/nn/modules/linear.h>

#include "demoforge/learn/network.h"
#include "demoforge/learn/push/networks.h"
#include "demoforge/push/world.h"

namespace demoforge::learn {
namespace {

namespace nn = torch::nn;

constexpr int64_t kComponents = 12;
// Finer than this, the loss would reward precision in travel more than the choice of contact.
constexpr double kLeastScale = 0.1;

// Residual blocks, each of which is told the letter if there is an alphabet.
class Trunk : public nn::Module {
 public:
  Trunk(int64_t inputs, int64_t outputs, const NetworkShape& shape)
      : width_(shape.width),
        first_(register_module("first", nn::Linear(inputs, width_))),
        last_(register_module("last", nn::Linear(width_, outputs))) {
    for (int64_t i = 0; i < shape.blocks; ++i) {
      const std::string name = "block" + std::to_string(i);
      inner_.push_back(register_module(name + "_inner", nn::Linear(width_, width_)));
      outer_.push_back(register_module(name + "_outer", nn::Linear(width_, width_)));
      if (shape.alphabet_size == 0) continue;
      letters_.push_back(
          register_parameter(name + "_letters", torch::randn({shape.alphabet_size, width_}) * 0.3));
    }
  }

  Tensor forward(const Tensor& inputs, const Tensor& letters) {
    const Tensor rows = letters.to(torch::kLong);
    Tensor state = first_(inputs);
    for (size_t i = 0; i < inner_.size(); ++i) {
      Tensor hidden = inner_[i](torch::layer_norm(state, {width_}));
      if (!letters_.empty()) hidden = hidden + letters_[i].index_select(0, rows);
      state = state + outer_[i](torch::relu(hidden));
    }
    return last_(torch::layer_norm(state, {width_}));
  }

 private:
  int64_t width_;
  nn::Linear first_, last_;
  std::vector<nn::Linear> inner_, outer_;
  std::vector<Tensor> letters_;
};

// Finds the glyph as the centroid of a learned colour mask, and its angle from a crop round that.
class PoseFinder : public nn::Module {
 public:
  explicit PoseFinder(NetworkShape shape) {
    // It starts as "redder than blue".
    colour_ = register_parameter("colour", torch::tensor({1.5F, 0.0F, -1.5F, -0.03F}));
    shape.blocks = 2;
    trunk_ = register_module("trunk", std::make_shared<Trunk>(kCrop * kCrop, 4, shape));
  }

  // [P, 4]: the position in pixels, and the angle's cosine and sine.
  Tensor forward(const Tensor& frames, const Tensor& letters) {
    const int64_t size = frames.size(1);
    const Tensor weights = colour_.narrow(0, 0, 3) / 255;
    const Tensor mask = torch::relu(frames.to(torch::kFloat).matmul(weights) + colour_[3]);
    const Tensor places =
        (torch::arange(size, mask.options()) + 0.5) * (push::kArenaPx / static_cast<double>(size));
    const Tensor by_column = mask.sum(1);
    const Tensor centre = torch::stack({by_column.matmul(places), mask.sum(2).matmul(places)}, 1) /
                          (by_column.sum(1, true) + 1e-6);

    const Tensor offsets = torch::linspace(-kCropReachPx, kCropReachPx, kCrop, mask.options());
    // Bilinear sampling on an upright grid is a product of two small matrices.
    const auto sampler = [&](int axis) {
      const Tensor wanted =
          centre.detach().select(1, axis).view({-1, 1, 1}) + offsets.view({1, -1, 1});
      return torch::relu(1 -
                         (wanted - places).abs() * (static_cast<double>(size) / push::kArenaPx));
    };
    const Tensor crop = sampler(1).bmm(mask.detach()).bmm(sampler(0).transpose(1, 2));
    const Tensor answer = trunk_->forward(crop.flatten(1), letters);
    return torch::cat({centre + answer.narrow(1, 0, 2), answer.narrow(1, 2, 2)}, 1);
  }

  Tensor loss(const Tensors& batch) {
    constexpr double kLeverPx = 50;
    const Tensor found = forward(batch.at("pose_frames"), batch.at("pose_letters"));
    const Tensor& poses = batch.at("poses");
    const Tensor angles = poses.narrow(1, 2, 1);
    const Tensor position_px = (found.narrow(1, 0, 2) - poses.narrow(1, 0, 2)).abs();
    const Tensor turn = (found.narrow(1, 2, 2) - torch::cat({angles.cos(), angles.sin()}, 1)).abs();
    return (position_px + turn * kLeverPx).mean() / kLeverPx;
  }

 private:
  static constexpr int64_t kCrop = 32;
  static constexpr double kCropReachPx = 110;

  Tensor colour_;
  std::shared_ptr<Trunk> trunk_;
};

// The choice of contact has several modes, which regression would average. A mixture of Laplace
// distributions keeps them apart, and takes one pass to sample.
class Mixture final : public Network {
 public:
  explicit Mixture(const NetworkShape& shape)
      : temperature_(shape.temperature),
        trunk_(register_module("trunk",
                               std::make_shared<Trunk>(shape.features, 5 * kComponents, shape))) {
    if (shape.sees_images) poses_ = register_module("poses", std::make_shared<PoseFinder>(shape));
  }

  Tensor loss(const Tensors& batch) override {
    const auto [logits, means, scales] = components(batch);
    const Tensor misfit =
        ((batch.at("actions").transpose(1, 2) - means).abs() / scales + scales.log()).sum(1);
    const Tensor surprise = -(logits.log_softmax(1) - misfit).logsumexp(1).mean();
    return poses_ ? surprise + poses_->loss(batch) : surprise;
  }

  Tensor predict(const std::string& query, const Tensors& inputs) override {
    if (query == "poses") {
      const Tensor found = poses_->forward(inputs.at("pose_frames"), inputs.at("pose_letters"));
      const Tensor angles = torch::atan2(found.narrow(1, 3, 1), found.narrow(1, 2, 1));
      return torch::cat({found.narrow(1, 0, 2), angles}, 1);
    }
    const auto [logits, means, scales] = components(inputs);
    const Tensor& noise = inputs.at("noise");
    const Tensor uniform =
        torch::special_ndtr(noise.narrow(1, 2, kComponents)).clamp(1e-6, 1 - 1e-6);
    const Tensor gumbel = -(-uniform.log()).log();
    const Tensor choice =
        (logits + gumbel * temperature_).argmax(1).view({-1, 1, 1}).expand({-1, 2, 1});
    const Tensor spread = noise.narrow(1, 0, 2).unsqueeze(2) * temperature_;
    return (means.gather(2, choice) + scales.gather(2, choice) * spread).transpose(1, 2);
  }

 private:
  // Logits [B, K], and means and scales [B, 2, K].
  std::array<Tensor, 3> components(const Tensors& inputs) {
    const Tensor all =
        trunk_->forward(inputs.at("features"), inputs.at("letters")).view({-1, 5, kComponents});
    const std::vector<Tensor> parts = all.split_with_sizes({1, 2, 2}, 1);
    return {parts[0].squeeze(1), parts[1], parts[2].sigmoid() + kLeastScale};
  }

  double temperature_;
  std::shared_ptr<Trunk> trunk_;
  std::shared_ptr<PoseFinder> poses_;
};

}  // namespace

std::shared_ptr<Network> make_mixture(const NetworkShape& shape) {
  return std::make_shared<Mixture>(shape);
}

}  // namespace demoforge::learn
