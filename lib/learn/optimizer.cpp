#include "demoforge/learn/optimizer.h"

#include <torch/utils.h>

#include <numbers>

#include "demoforge/core/error.h"
#include "demoforge/learn/trainer.h"

namespace demoforge::learn {
namespace {

constexpr double kFirstMomentDecay = 0.9;
constexpr double kSecondMomentDecay = 0.999;
constexpr double kEpsilon = 1e-8;

void blend(Tensor& old, const Tensor& fresh, double kept) {
  old.mul_(kept).add_(fresh, 1 - kept);
}

}  // namespace

double rate_share(const Json& train_table, int64_t update) {
  const auto count = static_cast<double>(update);
  const double warmup = train_table["warmup_updates"];
  if (count <= warmup) return count / warmup;
  const double progress = (count - warmup) / (train_table["updates"].get<double>() - warmup);
  return std::lerp(train_table["final_rate_share"].get<double>(), 1.0,
                   (1 + std::cos(std::numbers::pi * progress)) / 2);
}

Optimizer::Optimizer(const Network& network) {
  const torch::NoGradGuard no_gradients;
  std::vector<Tensor> parameters = network.parameters();
  weights_ = at::flatten_dense_tensors(parameters).clone();
  gradients_ = torch::zeros_like(weights_);
  int64_t offset = 0;
  for (Tensor& parameter : parameters) {
    const auto slice_of = [&](const Tensor& all) {
      return all.narrow(0, offset, parameter.numel()).view(parameter.sizes());
    };
    parameter.set_data(slice_of(weights_));
    parameter.mutable_grad() = slice_of(gradients_);
    offset += parameter.numel();
  }
  average_ = weights_.clone();
  first_moment_ = torch::zeros_like(weights_);
  second_moment_ = torch::zeros_like(weights_);
  scratch_ = torch::empty_like(weights_);
}

void Optimizer::step(const Json& settings, int64_t update) {
  const torch::NoGradGuard no_gradients;
  const auto count = static_cast<double>(update);
  const double rate = settings["learning_rate"].get<double>() * rate_share(settings, update);
  const Tensor norm = gradients_.dot(gradients_).sqrt();
  gradients_.mul_((settings["gradient_clip"].get<double>() / (norm + 1e-6)).clamp_max(1));
  blend(first_moment_, gradients_, kFirstMomentDecay);
  second_moment_.mul_(kSecondMomentDecay).addcmul_(gradients_, gradients_, 1 - kSecondMomentDecay);
  const double correction = std::sqrt(1 - std::pow(kSecondMomentDecay, count));
  torch::sqrt_out(scratch_, second_moment_).add_(kEpsilon * correction);
  weights_.mul_(1 - rate * settings["weight_decay"].get<double>())
      .addcdiv_(first_moment_, scratch_,
                -rate * correction / (1 - std::pow(kFirstMomentDecay, count)));
  // Early on the average follows closely, or short runs would keep their random start.
  blend(average_, weights_, std::min(settings["ema"].get<double>(), count / (count + 9)));
  gradients_.zero_();
}

bool Optimizer::is_finite() const {
  return torch::isfinite(weights_).all().item<bool>();
}

void Optimizer::swap_with_average() {
  const torch::NoGradGuard no_gradients;
  scratch_.copy_(weights_);
  weights_.copy_(average_);
  average_.copy_(scratch_);
}

Tensors Optimizer::state() const {
  return {{"weights", weights_},
          {"average", average_},
          {"first_moment", first_moment_},
          {"second_moment", second_moment_}};
}

void Optimizer::save_checkpoint(int64_t update, const fs::path& path) const {
  TensorFile file{.metadata = {{"update", std::to_string(update)}}};
  for (const auto& [name, tensor] : state()) file.tensors[name] = to_array(tensor);
  file.save(path);
}

int64_t Optimizer::load_checkpoint(const fs::path& path) {
  if (!fs::exists(path)) return 0;
  TensorFile file = TensorFile::load(path);
  const torch::NoGradGuard no_gradients;
  for (const auto& [name, tensor] : state()) {
    if (file.tensors[name].bytes.size() != tensor.nbytes()) {
      throw InputError("{}: is of another network", path.string());
    }
    tensor.copy_(to_tensor(file.tensors[name]));
  }
  return std::stoll(file.metadata["update"]);
}

}  // namespace demoforge::learn
