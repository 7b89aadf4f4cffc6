#include <ATen/core/ivalue.h>  // first, or Clang cannot parse libtorch 1.13 as C++20

#include "demoforge/core/json.h"
#include "demoforge/learn/layers.h"
#include "demoforge/learn/shelf/unet.h"
#include "demoforge/shelf/object.h"
#include "demoforge/shelf/pushes.h"

namespace demoforge::learn {
namespace {

constexpr double kFirstLogit = -2.197;  // a probability of 0.1
// Answers are fed back, and subnormal numbers would slow the convolutions many times over.
constexpr double kLeastChance = 1e-7;

Tensor cross_entropy(const Tensor& logits, const Tensor& targets) {
  return logits.relu() - logits * targets - logits.abs().sigmoid().log();
}

class Estimator final : public Network {
 public:
  explicit Estimator(std::shared_ptr<Unet> unet)
      : unet_(register_module("unet", std::move(unet))) {}

  Tensor loss(const Tensors& batch) override {
    return cross_entropy(logits(batch), batch.at("targets")).mean();
  }
  Tensor predict(const std::string& /*query*/, const Tensors& inputs) override {
    return logits(inputs).sigmoid_().clamp_min_(kLeastChance);
  }

 private:
  Tensor logits(const Tensors& inputs) { return unet_->forward(inputs.at("inputs")) + kFirstLogit; }

  std::shared_ptr<Unet> unet_;
};

class Believer final : public Network {
 public:
  Believer(std::shared_ptr<Unet> unet, size_t layers)
      : unet_(register_module("unet", std::move(unet))), layers_(static_cast<int64_t>(layers)) {}

  Tensor loss(const Tensors& batch) override {
    const auto [occupancy, classes] = logits(batch);
    return cross_entropy(occupancy, batch.at("occupancy")).mean() -
           0.1 * (classes.log_softmax(1) * batch.at("classes")).sum(1).mean();
  }
  Tensor predict(const std::string& /*query*/, const Tensors& inputs) override {
    const auto [occupancy, classes] = logits(inputs);
    return torch::cat({occupancy.sigmoid(), classes.softmax(1)}, 1).clamp_min_(kLeastChance);
  }

 private:
  std::array<Tensor, 2> logits(const Tensors& inputs) {
    // Sure answers need large logits, which Adam would take long to reach.
    const Tensor all = unet_->forward(inputs.at("inputs")) * 3;
    return {all.slice(1, 0, layers_) + kFirstLogit, all.slice(1, layers_)};
  }

  std::shared_ptr<Unet> unet_;
  int64_t layers_;
};

// Among the candidates that `used` marks.
Tensor z_scores(const Tensor& values, const Tensor& used) {
  const Tensor count = used.sum(1, true).clamp_min(1);
  const Tensor centred = values - (values * used).sum(1, true) / count;
  return centred / ((centred.square() * used).sum(1, true) / count + 1e-6).sqrt();
}

class Choosers final : public Network {
 public:
  explicit Choosers(const shelf::Grid& grid)
      : layers_(static_cast<int64_t>(grid.layers)),
        rod_layer_(static_cast<int64_t>(grid.layer_at(shelf::kRodHeight))) {
    for (const std::string name : {"view", "push"}) {
      const auto add = [&](const char* part, int64_t inputs) {
        convolutions_.push_back(
            register_module(name + part, std::make_shared<Convolution>(inputs, kWidth, 3, 2, 1.4)));
      };
      add("_first", 2 * layers_);
      add("_second", kWidth);
    }
    const auto cameras = static_cast<int64_t>(shelf::kCameras);
    views_ = add_perceptron(*this, "views", {kWidth * 6 * 4 + cameras, 128, cameras}, 0.1);
    pushes_ = add_perceptron(*this, "pushes", {2 * (kWidth + 3), 64, 64, 1}, 0.1);
  }

  Tensor loss(const Tensors& batch) override {
    const auto misfit = [](const Tensor& scores, const Tensor& gains, const Tensor& used) {
      return (cross_entropy(scores, z_scores(gains, used).sigmoid()) * used).sum() / used.sum();
    };
    return misfit(predict("views", batch), batch.at("view_gains"), 1 - batch.at("visited")) +
           misfit(predict("pushes", batch), batch.at("push_gains"), batch.at("valid"));
  }

  Tensor predict(const std::string& query, const Tensors& inputs) override {
    const Tensor maps = inputs.at("maps").slice(1, 0, 2 * layers_);
    if (query == "views") {
      const Tensor code = torch::adaptive_avg_pool2d(encode(maps, 0, 2), {6, 4});
      return views_->forward(torch::cat({code.flatten(1), inputs.at("visited")}, 1));
    }
    // The maps are encoded once, and each candidate takes the mean under its rod.
    const Tensor& swept = inputs.at("swept");
    const Tensor under_rod =
        swept.bmm(encode(maps, 2, 1).flatten(2).transpose(1, 2)) / swept.sum(2, true).clamp_min(1);
    const Tensor own = torch::cat({under_rod, inputs.at("pushes")}, 2);
    const Tensor residual = pushes_->forward(torch::cat({own, own - own.mean(1, true)}, 2));
    const Tensor overlap =
        swept.bmm(maps.select(1, layers_ + rod_layer_).flatten(1).unsqueeze(2)).squeeze(2);
    return z_scores(overlap, torch::ones_like(overlap)) + residual.squeeze(2);
  }

 private:
  static constexpr int64_t kWidth = 16;

  Tensor encode(const Tensor& maps, size_t first, int64_t stride) const {
    return convolutions_[first + 1]
        ->forward(convolutions_[first]->forward(maps * 2, stride).relu_(), stride)
        .relu_();
  }

  int64_t layers_, rod_layer_;
  std::vector<std::shared_ptr<Convolution>> convolutions_;
  std::shared_ptr<Perceptron> views_, pushes_;
};

}  // namespace

std::shared_ptr<Network> make_estimator(const Json& model, const shelf::Grid& grid, Channels inputs,
                                        size_t heads) {
  return std::make_shared<Estimator>(
      std::make_shared<Unet>(grid, inputs, Channels{heads, 0},
                             8 * model["estimator_size"].get<int64_t>(), model["dimensions"]));
}

std::shared_ptr<Network> make_believer(const Json& model, const shelf::Grid& grid,
                                       Channels inputs) {
  return std::make_shared<Believer>(
      std::make_shared<Unet>(grid, inputs, Channels{1, shelf::kKnownClasses},
                             8 * model["belief_size"].get<int64_t>(), model["dimensions"]),
      grid.layers);
}

std::shared_ptr<Network> make_choosers(const shelf::Grid& grid) {
  return std::make_shared<Choosers>(grid);
}

}  // namespace demoforge::learn
