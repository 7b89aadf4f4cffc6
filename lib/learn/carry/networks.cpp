#include "demoforge/learn/carry/networks.h"

#include <ATen/core/ivalue.h>  // first, or Clang cannot parse libtorch 1.13 as C++20

#include "demoforge/learn/carry/encoders.h"
#include "demoforge/learn/carry/inputs.h"
#include "demoforge/learn/layers.h"

namespace demoforge::learn {
namespace {

constexpr int64_t kActions = std::tuple_size_v<carry::Action>;

// An encoder, and layers that read its code beside the robot's own state.
class Reader : public torch::nn::Module {
 public:
  Reader(std::shared_ptr<SetEncoder> encoder, int64_t own_features, std::vector<int64_t> widths)
      : encoder_(register_module("encoder", std::move(encoder))) {
    widths.insert(widths.begin(), encoder_->outputs + own_features);
    readout_ = add_perceptron(*this, "readout", widths, 0.02);
  }

  Tensor forward(const Tensor& sets, const Tensor& present, const Tensor& own) {
    return readout_->forward(torch::cat({encoder_->forward(sets, present), own}, 1));
  }
  Tensor forward(const Tensors& inputs) {
    return forward(inputs.at("sets"), inputs.at("present"), inputs.at("own"));
  }

 private:
  std::shared_ptr<SetEncoder> encoder_;
  std::shared_ptr<Perceptron> readout_;
};

// The critic is the same for every encoder, so that comparisons are of the actor alone.
class Teacher final : public Network {
 public:
  explicit Teacher(const std::string& encoder) {
    actor_ = register_module(
        "actor",
        std::make_shared<Reader>(make_set_encoder(encoder, kTeacherFrames, kSphereFeatures),
                                 kTeacherOwnFeatures, std::vector<int64_t>{64, 64, kActions}));
    critic_ = register_module("critic",
                              std::make_shared<Reader>(make_set_encoder("pfds", 1, kSphereFeatures),
                                                       kTeacherOwnFeatures + kClockFeatures,
                                                       std::vector<int64_t>{64, 64, 1}));
    log_deviation_ = register_parameter("log_deviation", torch::full({kActions}, std::log(0.3)));
  }

  Tensor loss(const Tensors& batch) override {
    constexpr double kClip = 0.2;
    const Tensor scaled = (batch.at("actions") - actor_->forward(batch)) / log_deviation_.exp();
    const Tensor surprise = (0.5 * scaled.square() + log_deviation_).sum(1);
    const Tensor ratio = (batch.at("surprise") - surprise).exp();
    const Tensor& advantages = batch.at("advantages");
    const Tensor gain =
        torch::minimum(ratio * advantages, ratio.clamp(1 - kClip, 1 + kClip) * advantages);
    return ((value(batch).squeeze(1) - batch.at("returns")).square() * 0.5 - gain).mean();
  }

  Tensor predict(const std::string& query, const Tensors& inputs) override {
    Tensor actions = actor_->forward(inputs);
    if (query == "actions") return actions;
    return torch::cat({actions, log_deviation_.exp().expand_as(actions), value(inputs)}, 1);
  }

 private:
  Tensor value(const Tensors& inputs) {
    constexpr double kUsualValue = 4;
    return kUsualValue + critic_->forward(inputs.at("sets").narrow(2, 0, 1), inputs.at("present"),
                                          torch::cat({inputs.at("own"), inputs.at("clock")}, 1));
  }

  std::shared_ptr<Reader> actor_, critic_;
  Tensor log_deviation_;
};

class Student final : public Network {
 public:
  Student()
      : reader_(register_module(
            "actor", std::make_shared<Reader>(make_set_encoder("pfds", kStudentFrames, 2),
                                              kStudentOwnFeatures,
                                              std::vector<int64_t>{128, 128, kActions}))) {}

  Tensor loss(const Tensors& batch) override {
    return (reader_->forward(batch) - batch.at("actions")).square().sum(1).mean();
  }
  Tensor predict(const std::string& /*query*/, const Tensors& inputs) override {
    return reader_->forward(inputs);
  }

 private:
  std::shared_ptr<Reader> reader_;
};

}  // namespace

std::shared_ptr<Network> make_teacher(const std::string& encoder) {
  return std::make_shared<Teacher>(encoder);
}

std::shared_ptr<Network> make_student() {
  return std::make_shared<Student>();
}

}  // namespace demoforge::learn
