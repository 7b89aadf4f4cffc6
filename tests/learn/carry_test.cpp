#include <ATen/core/ivalue.h>  // first, or Clang cannot parse libtorch 1.13 as C++20
#include <gtest/gtest.h>

#include "demoforge/learn/carry/encoders.h"
#include "demoforge/learn/carry/experience.h"

namespace demoforge::learn {
namespace {

struct Symmetries {
  const char* encoder;
  bool shared;     // one reordering of the slots for all frames changes nothing
  bool per_frame;  // nor does another one for each frame
};

class Encoders : public testing::TestWithParam<Symmetries> {
 protected:
  Encoders() {
    seed_networks(1);
    encoder_ = make_set_encoder(GetParam().encoder, 4, 4);
    encoder_->to(torch::kDouble);
    for (Tensor& parameter : encoder_->parameters()) parameter.data().normal_(0, 0.3);
    sets_ = torch::randn({3, 6, 4, 4}, torch::kDouble);
  }

  Tensor encode(const Tensor& sets) const {
    return encoder_->forward(sets, torch::ones({3, 6, 1, 1}, torch::kDouble));
  }
  double change_to(const Tensor& code) const {
    return (code - encode(sets_)).abs().max().item<double>();
  }

  std::shared_ptr<SetEncoder> encoder_;
  Tensor sets_;
};

TEST_P(Encoders, HaveTheirSymmetriesAndLackTheOthers) {
  const Tensor rolled = sets_.roll(1, 0);
  const Tensor one_frame_rolled = torch::cat({rolled.narrow(2, 0, 1), sets_.narrow(2, 1, 3)}, 2);
  for (const auto& [sets, holds] :
       {std::pair{rolled, GetParam().shared}, {one_frame_rolled, GetParam().per_frame}}) {
    const double change = change_to(encode(sets));
    EXPECT_TRUE(holds ? change < 1e-5 : change > 1e-2) << change;
  }
  EXPECT_GT(change_to(encode(sets_.roll(1, 2))), 1e-2) << "the order of the frames must matter";
}

TEST_P(Encoders, IgnoreEmptySlots) {
  const auto pad = [](const Tensor& some) {
    return torch::cat({some, torch::zeros_like(some.narrow(0, 0, 2))});
  };
  EXPECT_LT(
      change_to(encoder_->forward(pad(sets_), pad(torch::ones({3, 6, 1, 1}, torch::kDouble)))),
      1e-9);
}

TEST_P(Encoders, HaveTheGradientsOfFiniteDifferences) {
  const auto loss = [&] { return encode(sets_).square().sum(); };
  loss().backward();
  for (Tensor& parameter : encoder_->parameters()) {
    const Tensor nudge = 1e-7 * torch::randn_like(parameter);
    parameter.data().add_(nudge);
    const auto above = loss().item<double>();
    parameter.data().sub_(2 * nudge);
    const auto below = loss().item<double>();
    parameter.data().add_(nudge);
    const auto expected = 2 * (parameter.grad() * nudge).sum().item<double>();
    EXPECT_NEAR(above - below, expected, 1e-4 * std::abs(expected) + 1e-10);
  }
}

INSTANTIATE_TEST_SUITE_P(
    All, Encoders,
    testing::Values(Symmetries{"pfds", true, true}, Symmetries{"frame-sum", true, true},
                    Symmetries{"frame-attention", true, true},
                    Symmetries{"frame-sorted", true, true}, Symmetries{"hcds", true, false},
                    Symmetries{"history-attention", true, false}, Symmetries{"flat", false, false},
                    Symmetries{"branches", false, false}));

TEST(Ppo, EstimatesHandWorkedAdvantages) {
  std::vector<Transition> steps = {{.value = 1, .reward = 1},
                                   {.value = 2, .reward = -1, .dropped = true},
                                   {.value = 4, .reward = 1, .timed_out = true},
                                   {.value = 100}};
  estimate_advantages(steps, 1);
  EXPECT_NEAR(steps[2].advantage, 1 + 0.99 * 4 - 4, 1e-5);
  EXPECT_NEAR(steps[1].advantage, -3, 1e-5);
  EXPECT_NEAR(steps[0].advantage, 1 + 0.99 * 2 - 1 + 0.99 * 0.95 * -3, 1e-5);
}

int spheres_after(const carry::Score& score, int iterations) {
  Curriculum curriculum(1);
  for (int episode = 0; episode < 64; ++episode) curriculum.add(1, score);
  for (int i = 0; i < iterations; ++i) curriculum.end_iteration();
  return curriculum.spheres();
}

TEST(Curriculum, NeedsAllSixCriteriaThreeTimesInARow) {
  const carry::Score good = {1000, false, 61, 49, 9, 199, 149};
  EXPECT_EQ(spheres_after(good, 2), 1);
  EXPECT_EQ(spheres_after(good, 3), 2);
  EXPECT_EQ(spheres_after(good, 9), 2);
  for (const carry::Score& bad : std::vector<carry::Score>{{849, true, 61},
                                                           {1000, false, 59},
                                                           {1000, false, 61, 51},
                                                           {1000, false, 61, 0, 11},
                                                           {1000, false, 61, 0, 0, 201},
                                                           {1000, false, 61, 0, 0, 0, 151}}) {
    EXPECT_EQ(spheres_after(bad, 3), 1);
  }
}

}  // namespace
}  // namespace demoforge::learn
