#include "demoforge/glyph/body_file.h"
#include "demoforge/push/record.h"
#include "demoforge/push/replayer.h"
#include "demoforge/push/rules.h"
#include "support.h"

namespace demoforge::push {
namespace {

using testing::Contains;
using testing::ElementsAre;

class Replaying : public testing::Test {
 protected:
  Replaying()
      : episode_(dataset::decode(std::get<dataset::Item>(generator_.produce({0, 0})).stored)) {}

  // As "check" or "check@step".
  std::vector<std::string> failures() const {
    const auto replayer = make_replayer(
        {.read_asset = [&](const std::string& path) { return generator_.plan().assets().at(path); },
         .pipelines = {generator_.pipeline().settings}});
    std::vector<std::string> names;
    for (const dataset::Finding& finding : replayer->replay(episode_).failed) {
      names.push_back(finding.check + (finding.step ? fmt::format("@{}", *finding.step) : ""));
    }
    return names;
  }

  template <class T>
  std::span<T> values(const char* name) {
    return episode_.arrays.at(name).values<T>();
  }

  // An honest recording from a dishonest start.
  void record_from(const Start& start) {
    const std::string path = episode_.metadata["body"];
    const Shape shape(glyph::parse_body_file(generator_.plan().assets().at(path), path));
    const Rules rules = default_rules();
    Environment environment(shape, rules, start);
    Recorder recorder;
    recorder.step(environment, action_towards(start.pusher));
    episode_ = recorder.finish(environment, shape.body, start, episode_.metadata);
  }

  dataset::Generator generator_ = test::smoke({"push.glyphs=I"});
  dataset::Episode episode_;
};

TEST_F(Replaying, PassesAnUntouchedEpisode) {
  EXPECT_THAT(failures(), ElementsAre());
}

TEST_F(Replaying, NamesAChangedAction) {
  values<Action>("actions")[0] = action_towards(values<Observation>("observations")[0].pusher());
  EXPECT_THAT(failures(), ElementsAre("state@0"));
}

TEST_F(Replaying, NamesAStateOffByTwoThousandths) {
  values<Observation>("next_observations")[7].glyph_y += 0.002F;
  EXPECT_THAT(failures(), ElementsAre("state@7"));
}

TEST_F(Replaying, NamesValuesThatAreUnsafeToReplay) {
  values<Action>("actions")[5][0] = 613;
  EXPECT_THAT(failures(), ElementsAre("action_bounds@5"));
  values<double>("rewards")[2] = NAN;
  EXPECT_THAT(failures(), ElementsAre("finite@2"));
}

TEST_F(Replaying, NamesAWrongRewardTimeAndFrame) {
  values<double>("rewards")[3] += 2e-5;
  values<double>("timestamps")[4] = 0;
  values<uint8_t>(kImagesName)[6 * 96 * 96 * 3] ^= 1;
  EXPECT_THAT(failures(), ElementsAre("timestamps@4", "reward@3", "frames@6"));
}

TEST_F(Replaying, NamesStepsAfterTheEnd) {
  values<uint8_t>("terminated")[9] = 1;
  EXPECT_THAT(failures(), ElementsAre("flags@9", "after_end@9"));
}

TEST_F(Replaying, NamesAFalseOutcome) {
  episode_.metadata["success"] = false;
  EXPECT_THAT(failures(), ElementsAre(testing::StartsWith("success@")));
}

TEST_F(Replaying, NamesEasierRulesThanThePipelines) {
  episode_.metadata["rules"]["max_steps"] = 9999;
  EXPECT_THAT(failures(), ElementsAre("rules"));
}

TEST_F(Replaying, NamesAPusherInsideTheGlyph) {
  record_from({{{200, 200}}, {225, 200}, {kArenaCentre}});
  EXPECT_THAT(failures(), Contains("penetration@0"));
}

TEST_F(Replaying, NamesAGlyphInsideAWall) {
  record_from({{{200, 60}}, {400, 400}, {kArenaCentre}});
  EXPECT_THAT(failures(), Contains("arena@0"));
}

TEST_F(Replaying, RefusesWrongShapes) {
  episode_.arrays["rewards"] = dataset::Array::allocate({dataset::Dtype::kFloat64, {3}});
  EXPECT_THAT([&] { failures(); }, test::throws<DataError>("rewards: expected <f8"));
}

TEST_F(Replaying, MeasuresIdleRunsAndJumps) {
  std::ranges::fill(values<Action>("actions"), Action{100, 100});
  values<Action>("actions")[8] = {130, 140};
  for (const size_t step : {3, 4, 5, 9}) {
    values<Observation>("next_observations")[step] = values<Observation>("observations")[step];
  }
  EXPECT_EQ(longest_idle_run(Record(episode_)), 3);
  EXPECT_EQ(largest_action_jump_px(Record(episode_)), 50);
}

}  // namespace
}  // namespace demoforge::push
