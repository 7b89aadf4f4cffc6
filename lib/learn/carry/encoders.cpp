#include "demoforge/learn/carry/encoders.h"

#include "demoforge/carry/scenario.h"
#include "demoforge/learn/layers.h"

namespace demoforge::learn {
namespace {

enum class Pooling { kMeanAndMax, kSum, kAttention };

// Deep Sets: the same layers for each member, then pooling. Taken frame by frame, any reordering of
// any frame changes nothing. With each slot's history joined, only a reordering of all frames does.
class DeepSets final : public SetEncoder {
 public:
  DeepSets(int64_t frames, int64_t features, bool per_frame, Pooling pooling)
      : per_frame_(per_frame), pooling_(pooling) {
    const int64_t width = per_frame ? 16 : 64;
    members_ = add_perceptron(
        *this, "members", {per_frame ? features : frames * features, per_frame ? 32 : 64, width});
    if (pooling == Pooling::kAttention) {
      attention_ = add_perceptron(*this, "attention", {width, width});
    }
    outputs = (per_frame ? frames : 1) * width * (pooling == Pooling::kSum ? 1 : 2);
  }

  Tensor forward(const Tensor& sets, const Tensor& present) override {
    // The codes are not negative, so a zeroed one is inert under max too.
    const Tensor codes =
        members_->forward(per_frame_ ? sets : sets.flatten(2).unsqueeze(2)).relu() * present;
    const Tensor sum = codes.sum(0);
    if (pooling_ == Pooling::kSum) return sum.flatten(1);
    const Tensor mean = sum / present.sum(0).clamp_min(1);
    if (pooling_ == Pooling::kMeanAndMax) return torch::cat({mean, codes.amax(0)}, 2).flatten(1);
    const Tensor scores = attention_->forward(codes - mean) + (present - 1) * 1e4;
    return torch::cat({mean, (scores.softmax(0) * codes).sum(0)}, 2).flatten(1);
  }

 private:
  bool per_frame_;
  Pooling pooling_;
  std::shared_ptr<Perceptron> members_, attention_;
};

Tensor with_all_slots(const Tensor& some) {
  return torch::constant_pad_nd(some, {0, 0, 0, 0, 0, 0, 0, carry::kMaxSpheres - some.size(0)});
}

// Knows each slot by its place.
class Flat final : public SetEncoder {
 public:
  Flat(int64_t frames, int64_t features)
      : layers_(add_perceptron(*this, "layers", {carry::kMaxSpheres * frames * features, 128})) {
    outputs = 128;
  }

  Tensor forward(const Tensor& sets, const Tensor& /*present*/) override {
    return layers_->forward(with_all_slots(sets).transpose(0, 1).flatten(1)).relu();
  }

 private:
  std::shared_ptr<Perceptron> layers_;
};

// Layers of its own for each slot.
class Branches final : public SetEncoder {
 public:
  Branches(int64_t frames, int64_t features) {
    constexpr int64_t kWidth = 24;
    for (int slot = 0; slot < carry::kMaxSpheres; ++slot) {
      branches_.push_back(
          add_perceptron(*this, "slot" + std::to_string(slot), {frames * features, 32, kWidth}));
    }
    outputs = carry::kMaxSpheres * kWidth;
  }

  Tensor forward(const Tensor& sets, const Tensor& present) override {
    const Tensor histories = with_all_slots(sets).flatten(2);
    const Tensor used = with_all_slots(present).flatten(2);
    std::vector<Tensor> codes;
    for (int slot = 0; slot < carry::kMaxSpheres; ++slot) {
      codes.push_back(branches_[slot]->forward(histories[slot]).relu() * used[slot]);
    }
    return torch::cat(codes, 1);
  }

 private:
  std::vector<std::shared_ptr<Perceptron>> branches_;
};

// Orders each frame's members by their first feature.
class Sorted final : public SetEncoder {
 public:
  Sorted(int64_t frames, int64_t features)
      : layers_(add_perceptron(*this, "layers", {carry::kMaxSpheres * features, 64, 32})) {
    outputs = frames * 32;
  }

  Tensor forward(const Tensor& sets, const Tensor& present) override {
    const Tensor order = (sets.narrow(3, 0, 1) + (1 - present) * 1e4).argsort(int64_t{0});
    const Tensor ordered = with_all_slots(sets.gather(0, order.expand_as(sets)));
    return layers_->forward(ordered.permute({1, 2, 0, 3}).flatten(2)).relu().flatten(1);
  }

 private:
  std::shared_ptr<Perceptron> layers_;
};

}  // namespace

std::shared_ptr<SetEncoder> make_set_encoder(const std::string& name, int64_t frames,
                                             int64_t features) {
  if (name == "flat") return std::make_shared<Flat>(frames, features);
  if (name == "branches") return std::make_shared<Branches>(frames, features);
  if (name == "frame-sorted") return std::make_shared<Sorted>(frames, features);
  const std::map<std::string, std::pair<bool, Pooling>> kinds = {
      {"pfds", {true, Pooling::kMeanAndMax}},
      {"hcds", {false, Pooling::kMeanAndMax}},
      {"frame-sum", {true, Pooling::kSum}},
      {"frame-attention", {true, Pooling::kAttention}},
      {"history-attention", {false, Pooling::kAttention}}};
  return std::make_shared<DeepSets>(frames, features, kinds.at(name).first, kinds.at(name).second);
}

}  // namespace demoforge::learn
