#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include "demoforge/carry/fleet.h"
#include "demoforge/carry/record.h"
#include "demoforge/carry/task.h"
#include "demoforge/core/random.h"
#include "support.h"

namespace demoforge::carry {
namespace {

RC_GTEST_PROP(Scenario, SpheresStartApartAndNearTheCentre, (uint64_t seed)) {
  const std::vector<Vec2> places = Scenario(seed, 5).positions();
  RC_ASSERT(places.size() == 5U);
  for (size_t i = 0; i < places.size(); ++i) {
    RC_ASSERT(std::max(std::abs(places[i].x), std::abs(places[i].y)) <= 0.08);
    for (size_t j = 0; j < i; ++j) RC_ASSERT(length(places[i] - places[j]) >= 0.062);
  }
}

TEST(Scenario, CommandsAndKicksComeEveryFiveSeconds) {
  const Scenario scenario(7, 2);
  std::vector<int> kicks;
  std::vector<int> changes;
  for (int step = 1; step < kEpisodeSteps; ++step) {
    if (scenario.kick(step) != nullptr) kicks.push_back(step);
    if (scenario.command(step).speed != scenario.command(step - 1).speed) changes.push_back(step);
  }
  EXPECT_THAT(kicks, testing::ElementsAre(175, 425, 675, 925));
  EXPECT_THAT(changes, testing::ElementsAre(50, 300, 550, 800));
  EXPECT_NEAR(length((*scenario.kick(175))[0]), 0.2, 0.02 * std::sqrt(2));
  EXPECT_THAT([] { Scenario(0, 6); }, test::throws<InputError>("1 to 5"));
}

TEST(Referee, RewardsAHandWorkedStep) {
  Motion motion{{.speed = 0.25F, .roll_rate = 2}};
  motion.slots[0] = {.x = -0.16F, .vx = 0.3F, .vy = 0.4F};
  Referee referee({0, 1}, {});
  referee.advance({1, 0, 0, 0}, motion);
  // Alive, speed, yaw, margin, near the edge, the sphere's speed, the action's change, tilting.
  EXPECT_NEAR(referee.reward(), 0.02 * (1 + std::exp(-1) + 0.5 + 0.02 / 0.09 - 1 - 1 - 0.5 - 0.2),
              1e-7);
}

TEST(Referee, StrictSuccessAllowsFivePercentNearTheEdge) {
  Score score{.steps = kEpisodeSteps, .near_edge_steps = 50};
  EXPECT_TRUE(score.strict());
  score.near_edge_steps = 51;
  EXPECT_TRUE(score.survived() && !score.strict());
  EXPECT_FALSE((Score{.steps = kEpisodeSteps, .overflow_steps = 1}.strict()));
  EXPECT_FALSE((Score{.steps = kEpisodeSteps, .yaw_error_sum = 151}.strict()));
}

TEST(Robot, TheContactMapLightsTheCellUnderEachSphere) {
  Robot robot({{0.1, -0.05}, {-0.01, 0.16}});
  robot.step({}, nullptr);
  ContactMap expected{};
  expected[12 * 16 + 5] = expected[7 * 16 + 15] = 1;
  EXPECT_EQ(robot.motion().contacts, expected);
}

TEST(Robot, ASphereRollsDownATiltedPlateAsMechanicsSays) {
  Robot robot({{0, 0.12}});
  const auto hold_for = [&](int steps) {
    for (int i = 0; i < steps; ++i) robot.step({0.3F, 0, 0, 0}, nullptr);
    return robot.motion();
  };
  const Motion early = hold_for(25);
  const Motion late = hold_for(20);
  EXPECT_NEAR(late.posture.roll, 0.075, 0.008);
  const double slope = (early.posture.roll + late.posture.roll) / 2;
  const double resistance = 0.0006 / kSphereRadius;
  EXPECT_NEAR((early.slots[0].vy - late.slots[0].vy) / 0.4,
              5.0 / 7 * kGravity * (slope - resistance), 0.05);
  EXPECT_NEAR(late.slots[0].wx * kSphereRadius, -late.slots[0].vy, 0.01);
}

TEST(Robot, TheHandControllerCarriesWhatALevelPlateDrops) {
  for (const uint64_t seed : {1, 2}) {
    EXPECT_TRUE(play(*make_hand_policy(), {seed, 1}).strict());
    EXPECT_TRUE(play(*make_level_policy(), {seed, 1}).dropped);
  }
}

// The sphere's velocity, while the robot accelerates and rolls in steps.
std::vector<Vec2> response_of(Fleet& fleet) {
  fleet.reset(0, {3, 1});
  std::vector<Vec2> velocities;
  for (int step = 0; step < 40; ++step) {
    const float sign = step % 20 < 10 ? 1 : -1;
    fleet.step(std::vector<Action>(1, {0.3F * sign, 0.2F * sign, 0.4F * sign, 0}));
    const Sphere sphere = fleet.referee(0).motion().slots[0];
    velocities.push_back({sphere.vx, sphere.vy});
  }
  return velocities;
}

TEST(ReducedModel, FollowsMujoco) {
  const std::vector<Vec2> full = response_of(*make_full_fleet(1, 1));
  const std::vector<Vec2> reduced = response_of(*make_reduced_fleet(1, 0));
  double signal = 0;
  double error = 0;
  for (size_t i = 0; i < full.size(); ++i) {
    signal += dot(full[i], full[i]);
    error += dot(full[i] - reduced[i], full[i] - reduced[i]);
  }
  EXPECT_LT(std::sqrt(error / signal), 0.3);
}

TEST(ReducedModel, IsTheSameOnEveryInstructionSet) {
  const std::vector<Vec2> expected = response_of(*make_reduced_fleet(1, 0.3));
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(response_of(*make_reduced_fleet(1, 0.3)), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

class BrokenPolicy final : public Policy {
 public:
  std::string name() const override { return "broken"; }
  int max_spheres() const override { return 2; }
  Actor actor() const override {
    return [](const Observation& /*observation*/) { return Action{NAN, 0, 0, 0}; };
  }
};

dataset::Generator driven_by_broken_policy(const std::string& spheres) {
  const auto task =
      make_task([](const fs::path& /*run*/) { return std::make_shared<BrokenPolicy>(); });
  return {dataset::Pipeline::load(
              "carry-smoke", {"carry.teacher=run", "keep=all", "max_attempts=3", spheres}, {task}),
          {},
          {}};
}

TEST(CarryPlan, ADivergedSimulationIsACountedRejection) {
  const dataset::Outcome outcome = driven_by_broken_policy("carry.spheres=1").produce({0, 0});
  EXPECT_EQ(std::get<dataset::Gap>(outcome).entry["rejections"], (Json{{"diverged", 3}}));
  EXPECT_FALSE(fs::exists("MUJOCO_LOG.TXT"));
}

TEST(CarryPlan, RefusesMoreSpheresThanTheTeacherKnows) {
  EXPECT_THAT([] { driven_by_broken_policy("carry.spheres=3"); },
              test::throws<InputError>("up to 2 sphere(s)"));
}

}  // namespace
}  // namespace demoforge::carry
