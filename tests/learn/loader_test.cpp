#include "demoforge/core/intervals.h"
#include "demoforge/learn/push/sampler.h"
#include "demoforge/learn/recipe.h"
#include "demoforge/push/record.h"
#include "demoforge/tasks/registry.h"
#include "support.h"

namespace demoforge::learn {
namespace {

Design design_of(const char* recipe) {
  return {Recipe::load(recipe, {}).settings["model"], U"T"};
}

class OneEpisode : public testing::Test {
 protected:
  OneEpisode() {
    test::generate_smoke(folder_.path(),
                         {"push.glyphs=T", "push.goal_angles=1", "push.episodes_per_goal=1",
                          "push.action_noise_px=5", "output.format=hdf5"});
    const dataset::Release release(folder_.path(), all_tasks());
    stored_ = release.read(release.rows().at(0));
    data_ = Demonstrations::load({folder_.path()}, true, all_tasks(), {});
  }

  TemporaryFolder folder_;
  dataset::Episode stored_;
  Demonstrations data_;
};

TEST_F(OneEpisode, WindowsHoldTheStoredLabelsAndFramesAndStopAtTheEnd) {
  const push::Record record(stored_);
  const Design design = design_of("act-image");
  Random random(7);
  const Batch batch = Sampler(data_, design, true, 1).draw(64, random);
  ASSERT_EQ(design.shape().features, 2 * 58);
  for (size_t i = 0; i < 64; ++i) {
    const float* now = &batch.at("features").values<float>()[i * 116 + 58];
    const size_t step =
        std::ranges::min_element(
            record.observations, {},
            [&](const push::Observation& seen) {
              return length(seen.pusher() - Vec2{320 + 292 * now[0], 320 + 292 * now[1]});
            }) -
        record.observations.begin();
    EXPECT_EQ(now[6 + 'T' - 'A'], 1);
    for (size_t ahead = 0; ahead < kChunkSteps; ++ahead) {
      const bool inside = step + ahead < record.steps();
      ASSERT_EQ(batch.at("mask").values<float>()[i * kChunkSteps + ahead] > 0, inside);
      if (!inside) continue;
      EXPECT_NEAR(batch.at("actions").values<float>()[2 * (i * kChunkSteps + ahead)],
                  (record.labels[step + ahead][0] - 320) / 292, 1e-6);
    }
    const size_t bytes = record.frame(0).size();
    const ByteView frames = ByteView(batch.at("frames").bytes).subspan(2 * i * bytes, 2 * bytes);
    EXPECT_TRUE(std::ranges::equal(frames.first(bytes), record.frame(step == 0 ? 0 : step - 1)));
    EXPECT_TRUE(std::ranges::equal(frames.last(bytes), record.frame(step)));
  }
}

TEST_F(OneEpisode, EveryEncodingGivesItsActionsBack) {
  const Demonstration& episode = data_.episodes[0];
  for (const char* recipe : {"bc-state", "push-quick", "push-any"}) {
    const Design design = design_of(recipe);
    for (size_t step = 0; step < episode.targets.size(); ++step) {
      const Situation now = {episode.observations[step], episode.observations[step]};
      const Vec2 target = push::target_of(episode.targets[step]);
      EXPECT_LT(
          length(design.encoding().decode(now, design.encoding().encode(now, target)) - target),
          1e-3);
    }
  }
}

TEST(Encodings, OursDoNotChangeWhenTheSceneTurns) {
  const push::Shape shape = test::shape_of('G');
  const Outline outline(shape, 16);
  const auto features = [&](const Encoding& encoding, double turn) {
    const Frame frame({push::kArenaCentre, turn});
    const auto observe = [&](double shift) {
      return push::Observation::of(
          {frame.to_world({-90, 31 + shift}), {frame.to_world({20 + shift, 9}), 1 + turn}},
          {push::kArenaCentre, 2 + turn});
    };
    std::vector<float> values;
    encoding.add_features({observe(0), observe(1), 0, &outline}, values);
    return values;
  };
  for (const auto& encoding : {make_glyph_frame_encoding(), make_outline_encoding()}) {
    EXPECT_THAT(features(*encoding, 2.5),
                testing::Pointwise(testing::FloatNear(2e-3), features(*encoding, 0)));
  }
}

TEST(Evaluation, WilsonIntervalMatchesNewcombesExamples) {
  using testing::DoubleNear;
  EXPECT_THAT(wilson_interval(81, 263),
              testing::ElementsAre(DoubleNear(0.2553, 1e-4), DoubleNear(0.3662, 1e-4)));
  EXPECT_THAT(wilson_interval(0, 20),
              testing::ElementsAre(DoubleNear(0, 1e-9), DoubleNear(0.1611, 1e-4)));
}

}  // namespace
}  // namespace demoforge::learn
