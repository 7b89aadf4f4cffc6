#include "demoforge/learn/push/agent.h"
#include "demoforge/learn/push/sampler.h"
#include "demoforge/learn/recipe.h"
#include "demoforge/learn/trainer.h"
#include "demoforge/tasks/registry.h"
#include "support.h"

namespace demoforge::learn {
namespace {

constexpr float kModeGapPx = 280;
constexpr int kDraws = 24;

struct Case {
  const char* recipe;
  double published_parameters;  // 0 for our own recipes
  bool generative;              // ACT is not, since its latent is zero at test time
  int updates;
};

class EachRecipe : public testing::TestWithParam<Case> {
 protected:
  EachRecipe() {
    test::generate_smoke(folder_.path() / "data",
                         {"push.glyphs=LT", "push.goal_angles=1", "push.episodes_per_goal=1",
                          "keep=all", "push.max_steps=2", "output.image_size=16"});
    recipe_ = Recipe::load(GetParam().recipe,
                           {fmt::format("train.updates={}", GetParam().updates),
                            GetParam().generative ? "train.batch=24" : "train.batch=8",
                            "train.learning_rate=1e-3", "train.warmup_updates=20", "train.ema=0.9",
                            "train.final_rate_share=0", "curve.every=0"})
                  .settings;
    data_ = Demonstrations::load({folder_.path() / "data"}, recipe_["model"]["inputs"] == "image",
                                 all_tasks(), {});
  }

  // The first action that the agent takes, for each of several seeds.
  static std::vector<push::Action> first_actions(const Agent& agent, const Demonstration& episode) {
    std::vector<push::Action> actions;
    for (int seed = 0; seed < kDraws; ++seed) {
      actions.push_back(agent.actor(*episode.shape, seed)(episode.observations[0]));
    }
    return actions;
  }

  static int count_near(const std::vector<push::Action>& actions, push::Action target) {
    return static_cast<int>(std::ranges::count_if(actions, [&](push::Action action) {
      return length(push::target_of(action) - push::target_of(target)) < kModeGapPx / 6;
    }));
  }

  TemporaryFolder folder_;
  Json recipe_;
  Demonstrations data_;
};

// The original gives the image policies' sizes only as a range, 3.1M to 4.7M, whose ends these are.
// The others add the same encoder to their published sizes.
INSTANTIATE_TEST_SUITE_P(
    Networks, EachRecipe,
    testing::Values(Case{"bc-state", 164'098, false, 300}, Case{"act-state", 1'348'418, false, 200},
                    Case{"flow-state", 1'793'410, true, 500},
                    Case{"diffusion-state", 1'793'410, true, 700},
                    Case{"bc-image", 3.1e6, false, 150}, Case{"act-image", 4.2e6, false, 200},
                    Case{"flow-image", 4.7e6, true, 500}, Case{"diffusion-image", 4.7e6, true, 700},
                    Case{"push-quick", 0, true, 400}, Case{"push-any", 0, true, 400}),
    [](const auto& each) {
      std::string name = each.param.recipe;
      std::ranges::replace(name, '-', '_');
      return name;
    });

TEST_P(EachRecipe, FitsATinyReleaseAndKeepsItsModes) {
  if (GetParam().generative) {  // the second episode gets a twin that acts otherwise
    Demonstration twin = data_.episodes[1];
    for (push::Action& target : twin.targets) {
      for (float& value : target) value += value < 320 ? kModeGapPx : -kModeGapPx;
    }
    data_.episodes.push_back(twin);
  }
  Agent agent(recipe_, data_.setup, "cpu");
  if (GetParam().published_parameters > 0) {
    EXPECT_NEAR(agent.model().parameter_count() / GetParam().published_parameters, 1, 0.05);
  }
  const Sampler sampler(data_, agent.design(), true, 1);
  RunWriter run(folder_.path() / "run", {{"recipe", recipe_}, {"data", data_.data}}, {});
  const auto draw_batch = [&](size_t size, Random& random) {
    seed_networks(random.next());
    Batch batch = sampler.draw(size, random);
    // Episodes this short would leave most of each chunk untrained, so their padding counts too.
    std::ranges::fill(batch["mask"].values<float>(), 1.0F);
    return batch;
  };
  train(agent.model(), {recipe_["train"], draw_batch}, run);

  const auto& episodes = data_.episodes;
  ASSERT_EQ(count_near({episodes[0].targets[0]}, episodes[1].targets[0]), 0);
  EXPECT_GE(count_near(first_actions(agent, episodes[0]), episodes[0].targets[0]), kDraws * 3 / 4);
  const std::vector<push::Action> second = first_actions(agent, episodes[1]);
  const int own = count_near(second, episodes[1].targets[0]);
  const int twins = GetParam().generative ? count_near(second, episodes[2].targets[0]) : 0;
  EXPECT_GE(own + twins, kDraws * 3 / 4);
  if (GetParam().generative) {
    EXPECT_GE(std::min(own, twins), kDraws / 6);
  }
}

TEST(Trainer, SlicesGiveTheLossOfTheWholeBatch) {
  const TemporaryFolder folder;
  test::generate_smoke(folder.path() / "data");
  const auto data = Demonstrations::load({folder.path() / "data"}, false, all_tasks(), {});
  const Json recipe = Recipe::load("bc-state", {"train.updates=5", "train.warmup_updates=0",
                                                "train.batch=20", "curve.every=0"})
                          .settings;
  const auto last_loss = [&](int64_t max_slice) {
    Agent agent(recipe, data.setup, "cpu");
    const Sampler sampler(data, agent.design(), true, 1);
    RunWriter run(folder.path() / std::to_string(max_slice),
                  {{"recipe", recipe}, {"data", data.data}}, {});
    train(agent.model(),
          {.settings = recipe["train"],
           .draw_batch = [&](size_t size, Random& random) { return sampler.draw(size, random); },
           .max_slice = max_slice},
          run);
    return run.metrics().back()["loss"].get<double>();
  };
  EXPECT_NEAR(last_loss(7), last_loss(20), 1e-6);
}

TEST(Trainer, WarmsUpAndDecaysAsPublished) {
  const Json settings = Recipe::load("act-state", {}).settings["train"];
  EXPECT_DOUBLE_EQ(rate_share(settings, 500), 0.5);
  EXPECT_DOUBLE_EQ(rate_share(settings, 1000), 1);
  EXPECT_DOUBLE_EQ(rate_share(settings, 50'500), 0.55);
  EXPECT_DOUBLE_EQ(rate_share(settings, 100'000), 0.1);
}

}  // namespace
}  // namespace demoforge::learn
