#include <ATen/core/ivalue.h>  // first, or Clang cannot parse libtorch 1.13 as C++20
#include <torch/nn/modules/activation.h>
#include <torch/nn/modules/transformerlayer.h>

#include <numbers>

#include "demoforge/learn/push/backbones.h"
#include "demoforge/learn/push/networks.h"

// The four methods of the published protocol, each from state or from images.
namespace demoforge::learn {
namespace {

namespace nn = torch::nn;

constexpr int64_t kHistory = 2;
constexpr int kSamplingSteps = 10;
constexpr int kDiffusionSteps = 100;

Tensor masked_mean(const Tensor& errors, const Tensor& mask) {
  return (errors.mean(2) * mask).mean();
}

class Baseline : public Network {
 protected:
  explicit Baseline(const NetworkShape& shape) : frame_size_(shape.features / kHistory) {
    if (!shape.sees_images) return;
    images_ = register_module("images", std::make_shared<ImageEncoder>());
    frame_size_ += ImageEncoder::kOutputs;
  }

  int64_t frame_size() const { return frame_size_; }

  // [B, 2, frame_size]
  Tensor history(const Tensors& inputs) {
    const int64_t count = inputs.at("features").size(0);
    Tensor values = inputs.at("features").view({count, kHistory, -1});
    if (!images_) return values;
    const Tensor seen = images_->forward(inputs.at("frames").flatten(0, 1));
    return torch::cat({seen.view({count, kHistory, -1}), values}, 2);
  }

 private:
  int64_t frame_size_;
  std::shared_ptr<ImageEncoder> images_;
};

class BehaviourCloning final : public Baseline {
 public:
  explicit BehaviourCloning(const NetworkShape& shape) : Baseline(shape) {
    layers_ = register_module(
        "layers",
        nn::Sequential(nn::Linear(kHistory * frame_size(), 256), nn::ReLU(), nn::Linear(256, 256),
                       nn::ReLU(), nn::Linear(256, 256), nn::ReLU(), nn::Linear(256, 2)));
  }

  Tensor loss(const Tensors& batch) override {
    return (predict("actions", batch) - batch.at("actions")).square().mean();
  }

  Tensor predict(const std::string& /*query*/, const Tensors& inputs) override {
    return layers_->forward(history(inputs).flatten(1)).unsqueeze(1);
  }

 private:
  nn::Sequential layers_;
};

class Denoiser : public Baseline {
 public:
  explicit Denoiser(const NetworkShape& shape)
      : Baseline(shape),
        unet_(register_module("unet", std::make_shared<ActionUnet>(kHistory * frame_size()))) {}

 protected:
  std::shared_ptr<ActionUnet> unet_;
};

class Diffusion final : public Denoiser {
 public:
  using Denoiser::Denoiser;

  Tensor loss(const Tensors& batch) override {
    const Tensor& actions = batch.at("actions");
    const Tensor times = torch::randint(kDiffusionSteps, {actions.size(0)}, actions.options());
    const Tensor signal = signal_share(times);
    const Tensor noise = torch::randn_like(actions);
    const Tensor noisy = signal.sqrt() * actions + (1 - signal).sqrt() * noise;
    return masked_mean((unet_->forward(noisy, times, history(batch).flatten(1)) - noise).square(),
                       batch.at("mask"));
  }

  // DDIM
  Tensor predict(const std::string& /*query*/, const Tensors& inputs) override {
    constexpr int kStride = (kDiffusionSteps - 1) / (kSamplingSteps - 1);
    const Tensor context = history(inputs).flatten(1);
    Tensor chunk = inputs.at("noise").view({-1, kChunkSteps, 2});
    for (int step = kDiffusionSteps - 1;; step -= kStride) {
      const Tensor times = torch::full({chunk.size(0)}, step, chunk.options());
      const Tensor signal = signal_share(times);
      const Tensor noise = unet_->forward(chunk, times, context);
      Tensor clean = ((chunk - (1 - signal).sqrt() * noise) / signal.sqrt()).clamp(-1, 1);
      if (step == 0) return clean;
      const Tensor next = signal_share(times - kStride);
      const Tensor implied_noise = (chunk - signal.sqrt() * clean) / (1 - signal).sqrt();
      chunk = next.sqrt() * clean + (1 - next).sqrt() * implied_noise;
    }
  }

 private:
  // The cosine schedule of Nichol and Dhariwal (2021).
  static Tensor signal_share(const Tensor& times) {
    constexpr double kOffset = 0.008;
    constexpr double kScale = std::numbers::pi / 2 / (1 + kOffset);
    const Tensor root =
        torch::cos(((times + 1) / kDiffusionSteps + kOffset) * kScale) / std::cos(kOffset * kScale);
    return root.square().clamp_min(1e-6).view({-1, 1, 1});
  }
};

class FlowMatching final : public Denoiser {
 public:
  using Denoiser::Denoiser;

  Tensor loss(const Tensors& batch) override {
    const Tensor& actions = batch.at("actions");
    const Tensor times = torch::rand({actions.size(0)}, actions.options());
    const Tensor noise = torch::randn_like(actions);
    const Tensor velocity = actions - noise;
    const Tensor guess = unet_->forward(noise + times.view({-1, 1, 1}) * velocity,
                                        times * kDiffusionSteps, history(batch).flatten(1));
    return masked_mean((guess - velocity).square(), batch.at("mask"));
  }

  Tensor predict(const std::string& /*query*/, const Tensors& inputs) override {
    const Tensor context = history(inputs).flatten(1);
    Tensor chunk = inputs.at("noise").view({-1, kChunkSteps, 2});
    for (int step = 0; step < kSamplingSteps; ++step) {
      const Tensor times =
          torch::full({chunk.size(0)}, step * kDiffusionSteps / kSamplingSteps, chunk.options());
      chunk = chunk + unet_->forward(chunk, times, context) / kSamplingSteps;
    }
    return chunk;
  }
};

// Action chunking with transformers. Tokens come first in its tensors, as libtorch wants them.
class Act final : public Baseline {
 public:
  explicit Act(const NetworkShape& shape)
      : Baseline(shape),
        frames_(register_module("frames", nn::Linear(frame_size(), kWidth))),
        actions_(register_module("actions", nn::Linear(2, kWidth))),
        to_latent_(register_module("to_latent", nn::Linear(kWidth, 2 * kLatentSize))),
        from_latent_(register_module("from_latent", nn::Linear(kLatentSize, kWidth))),
        output_(register_module("output", nn::Linear(kWidth, 2))),
        posterior_places_(places("posterior_places", 1 + kHistory + kChunkSteps)),
        encoder_places_(places("encoder_places", 1 + kHistory)),
        queries_(places("queries", kChunkSteps)) {
    const auto encoding =
        nn::TransformerEncoderLayerOptions(kWidth, 4).dim_feedforward(512).dropout(0);
    const auto decoding =
        nn::TransformerDecoderLayerOptions(kWidth, 4).dim_feedforward(512).dropout(0);
    for (const std::string layer : {"0", "1"}) {
      posterior_.push_back(
          register_module("posterior" + layer, nn::TransformerEncoderLayer(encoding)));
      encoder_.push_back(register_module("encoder" + layer, nn::TransformerEncoderLayer(encoding)));
      decoder_.push_back(register_module("decoder" + layer, nn::TransformerDecoderLayer(decoding)));
    }
  }

  Tensor loss(const Tensors& batch) override {
    constexpr double kDivergenceWeight = 10;
    const Tensor& actions = batch.at("actions");
    const Tensor& mask = batch.at("mask");
    const Tensor context = frames_(history(batch)).transpose(0, 1);
    const Tensor summary = torch::zeros_like(context.narrow(0, 0, 1));
    Tensor tokens =
        torch::cat({summary, context, actions_(actions).transpose(0, 1)}) + posterior_places_;
    const Tensor padding = torch::constant_pad_nd(mask, {1 + kHistory, 0}, 1) == 0;
    for (auto& layer : posterior_) tokens = layer(tokens, Tensor(), padding);
    const std::vector<Tensor> posterior = to_latent_(tokens[0]).chunk(2, 1);
    const Tensor& mean = posterior[0];
    const Tensor& log_variance = posterior[1];
    const Tensor latent = mean + torch::randn_like(mean) * (log_variance / 2).exp();
    const Tensor divergence =
        (mean.square() + log_variance.exp() - 1 - log_variance).sum(1).mean() / 2;
    return masked_mean((decode(context, latent) - actions).abs(), mask) +
           kDivergenceWeight * divergence;
  }

  Tensor predict(const std::string& /*query*/, const Tensors& inputs) override {
    const Tensor context = frames_(history(inputs)).transpose(0, 1);
    return decode(context, torch::zeros({context.size(1), kLatentSize}, context.options()));
  }

 private:
  static constexpr int64_t kWidth = 128;
  static constexpr int64_t kLatentSize = 32;

  Tensor places(const std::string& name, int64_t count) {
    return register_parameter(name, torch::randn({count, 1, kWidth}) * 0.02);
  }

  Tensor decode(const Tensor& context, const Tensor& latent) {
    Tensor memory = torch::cat({from_latent_(latent).unsqueeze(0), context}) + encoder_places_;
    for (auto& layer : encoder_) memory = layer(memory);
    Tensor tokens = queries_.expand({-1, context.size(1), -1});
    for (auto& layer : decoder_) tokens = layer(tokens, memory);
    return output_(tokens).transpose(0, 1);
  }

  nn::Linear frames_, actions_, to_latent_, from_latent_, output_;
  Tensor posterior_places_, encoder_places_, queries_;
  std::vector<nn::TransformerEncoderLayer> posterior_, encoder_;
  std::vector<nn::TransformerDecoderLayer> decoder_;
};

}  // namespace

std::shared_ptr<Network> make_baseline(const NetworkShape& shape) {
  if (shape.kind == "bc") return std::make_shared<BehaviourCloning>(shape);
  if (shape.kind == "diffusion") return std::make_shared<Diffusion>(shape);
  if (shape.kind == "flow") return std::make_shared<FlowMatching>(shape);
  return std::make_shared<Act>(shape);
}

}  // namespace demoforge::learn
