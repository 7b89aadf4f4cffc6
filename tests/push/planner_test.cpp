#include <hwy/targets.h>

#include "demoforge/dataset/release.h"
#include "demoforge/push/plan.h"
#include "demoforge/tasks/registry.h"
#include "support.h"

namespace demoforge::push {
namespace {

Json totals_of(const std::vector<std::string>& overrides) {
  const TemporaryFolder folder;
  test::generate_smoke(folder.path(), overrides);
  return dataset::Release(folder.path(), all_tasks()).manifest()["totals"];
}

double mean_steps(const Json& totals) {
  return totals["steps"].get<double>() / totals["episodes"].get<double>();
}

TEST(Generator, GivesTheGoldenHash) {
  // Whatever changes these hashes must raise the version too.
  ASSERT_EQ(kGeneratorVersion, 1);
  EXPECT_EQ(totals_of({})["content_sha256"],
            "a9f32b82eabc125154e1a3d22011d5b78ebe1ef44c507e41bc4a0b99493f2642");
  EXPECT_EQ(totals_of({"push.engine=box2d", "push.action_noise_px=5",
                       "push.goal_position=anywhere"})["content_sha256"],
            "5a630c87bcab16a25793c1297a164822d902b6a70abe6e69d816ce079101d2ae");
}

TEST(Generator, GivesTheSameBytesOnEveryInstructionSet) {
  const auto checksums = [] {
    const TemporaryFolder folder;
    test::generate_smoke(folder.path(), {"push.goal_position=anywhere"});
    return StoredFile(folder.path(), dataset::kChecksumsName).read_text(kMiB);
  };
  const std::string expected = checksums();
  const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  ASSERT_GE(targets.size(), 2);
  for (const int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(checksums(), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(FastPlanner, SolvesEveryLetterInFewSteps) {
  const Json totals =
      totals_of({"push.glyphs=A-Za-z", "push.episodes_per_goal=1", "output.image_size=0"});
  EXPECT_EQ(totals["attempts"], 104);
  EXPECT_LE(mean_steps(totals), 100);
}

TEST(FastPlanner, SolvesOtherScriptsWithGoalsAnywhere) {
  const Json totals = totals_of({"push.font=wenquanyi-micro-hei", "push.glyphs=0-9?!%ЖЩЯ典永一",
                                 "push.goal_position=anywhere", "push.goal_rotation=random",
                                 "output.image_size=0"});
  EXPECT_EQ(totals["episodes"], 76);
  EXPECT_LE(totals["attempts"], 77);
}

TEST(ReferencePlanner, SolvesALetterInManyMoreSteps) {
  const Json totals = totals_of({"push.planner=reference", "push.glyphs=T",
                                 "push.episodes_per_goal=1", "output.image_size=0"});
  EXPECT_EQ(totals["successes"], 2);
  EXPECT_GT(mean_steps(totals), 200);
}

}  // namespace
}  // namespace demoforge::push
