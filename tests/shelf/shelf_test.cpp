#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include "demoforge/shelf/exploration.h"
#include "demoforge/shelf/labels.h"
#include "demoforge/shelf/layout.h"
#include "demoforge/shelf/metrics.h"
#include "demoforge/shelf/oracle.h"
#include "support.h"

namespace demoforge::shelf {
namespace {

const Scene kOneBox = {{kCracker, 100, 50, 200, 300, 125, 0}};

Object placed(Kind kind, float x, float y) {
  Object object = Object::of(kind);
  object.x = x;
  object.y = y;
  return object;
}

Scene scene_of(uint64_t seed, const Layout& layout) {
  Random random(seed);
  return draw_scene(layout, random);
}

TEST(Shelf, ABoxHoldsTheVoxelsWhoseCentresItContains) {
  EXPECT_EQ(std::ranges::count(classes_of(kOneBox, Grid(25)), kCracker), 64);
}

TEST(Oracle, GivesTheHandWorkedCases) {
  const auto sees = [](double x, double y, double z) {
    return is_visible(prisms_of(kOneBox), Camera({{300, -500}, 150}), {{x, y}, z}, 10);
  };
  EXPECT_TRUE(sees(300, 104, 150) && sees(370, 300, 150) && sees(300, 300, 220));
  EXPECT_FALSE(sees(300, 106, 150) || sees(360, 300, 150) || sees(300, 300, 210));
  EXPECT_FALSE(sees(10, 10, 150));  // out of view
}

TEST(Visibility, EqualsTheOracleOnEveryInstructionSet) {
  for (const auto& [tier, edge, stride] :
       {std::tuple{"low", 25, 1}, {"extreme", 20, 3}, {"high", 5, 33}}) {
    const Grid grid(edge);
    const std::vector<Prism> scene = prisms_of(scene_of(edge, {tier, "shifted"}));
    std::map<size_t, Voxels> expected;
    for (size_t camera = 0; camera < kCameras; camera += stride) {
      expected[camera] = trace_each_voxel(scene, camera_at(camera), grid);
    }
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      const Visibility visibility(scene, grid);
      Voxels counts(grid.voxels());
      for (size_t camera = 0; camera < kCameras; ++camera) visibility.add_seen(camera, counts);
      EXPECT_TRUE(visibility.counts() == counts) << hwy::TargetName(target);
      for (const auto& [camera, voxels] : expected) {
        Voxels seen(grid.voxels());
        visibility.add_seen(camera, seen);
        EXPECT_TRUE(seen == voxels) << tier << " " << camera << " " << hwy::TargetName(target);
      }
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Images, GiveDepthAlongTheAxisAndTheClassHit) {
  const Camera camera({{300, -500}, 150});
  const Image image = render(kOneBox, camera, 256);
  EXPECT_FLOAT_EQ(image.depth[128 * 256 + 128], 600);
  EXPECT_FLOAT_EQ(image.depth[128 * 256 + 160], 900);
  EXPECT_EQ(image.depth[0], 0);
  // The box's front is 100 mm wide at 600 mm, with a focal length of 293.2.
  EXPECT_EQ(std::ranges::count(std::span(image.classes).subspan(size_t{128} * 256, 256), kCracker),
            48);

  const Grid grid(20);
  const Sight sight(image, camera, grid);
  const auto voxel = [&](double y) {
    return grid.layer_at(150) * grid.columns() + grid.column_at({310, y});
  };
  EXPECT_TRUE(sight.empty[voxel(90)] && !sight.empty[voxel(110)] && !sight.empty[voxel(300)]);
  EXPECT_EQ(sight.hit[voxel(90)] | sight.hit[voxel(110)], 1);
  EXPECT_EQ(sight.hit[voxel(300)], 0);
}

TEST(Images, AnObjectShowsExactlyWhenItHasAPixel) {
  const Scene scene = scene_of(4, {"high"});  // no two of a kind
  for (const size_t camera : {0, 48, 97}) {
    const Image image = render(scene, camera_at(camera), kFullImageSize);
    for (size_t i = 0; i < scene.size(); ++i) {
      EXPECT_EQ(shows(prisms_of(scene), i, camera_at(camera)),
                std::ranges::count(image.classes, scene[i].kind) > 0);
    }
  }
}

TEST(Labels, GiveTheHandWorkedGains) {
  const std::vector<float> seen_twice_in_three = {2.0F / 3};
  EXPECT_NEAR(expected_view_gain(seen_twice_in_three, 3), 1.0 / 9, 1e-7);

  const Voxels before = {48};
  MeanChange change(before);
  EXPECT_FLOAT_EQ(change.add({72}), 24.0F / 98);
  change.add({24});
  change.add({48});
  EXPECT_EQ(change.target(), Voxels{42});  // 255 x 16 / 98
}

TEST(Labels, ViewGainsEqualThePlainSum) {
  const Grid grid(50);
  const Visibility visibility(prisms_of(scene_of(1, {})), grid);
  const Voxels target = view_target(visibility, std::array<uint8_t, 3>{3, 50, 90}, grid);
  std::vector<float> shares;
  for (const uint8_t value : target) shares.push_back(static_cast<float>(value) / 255);
  Voxels seen(grid.voxels());
  visibility.add_seen(13, seen);
  double plain = 0;
  for (size_t i = 0; i < seen.size(); ++i) plain += std::abs(seen[i] - shares[i]) / 4;
  EXPECT_NEAR(view_gains(visibility, shares, 3)[13], plain, 1e-3);
}

TEST(Labels, AGraspNeedsANarrowSideAndAClearWayOut) {
  const Scene scene = {placed(kSoup, 100, 100), placed(kBrick, 160, 300),
                       placed(kCoffee, 400, 100)};
  EXPECT_TRUE(can_be_drawn_out(scene, 0));
  EXPECT_FALSE(can_be_drawn_out(scene, 1));
  EXPECT_FALSE(can_be_drawn_out(scene, 2));
}

TEST(Pushes, MoveOnlyWhatTheRodReaches) {
  const Scene scene = {placed(kSoup, 300, 100), placed(kTuna, 100, 100)};
  const Labels labels(scene, std::array{Push{300, 66, 0}, Push{500, 66, 0}, Push{100, 57, 0}}, {},
                      Grid(25));
  EXPECT_NEAR(labels.outcomes[0].scene[0].y, 250, 5);
  EXPECT_NEAR(labels.outcomes[0].scene[0].x, 300, 0.1);
  EXPECT_EQ(labels.outcomes[1].scene, scene);
  EXPECT_EQ(labels.outcomes[2].scene, scene);  // the rod passes over the tuna
  EXPECT_THAT(labels.push_gains, testing::ElementsAre(testing::Gt(1), 0, 0));
}

TEST(Pushes, StopWhenObjectsJamAgainstTheBack) {
  const Pushed pushed = run_push(Scene{placed(kCoffee, 300, 300)}, {300, 249, 0});
  EXPECT_TRUE(pushed.valid);
  EXPECT_NEAR(pushed.travel, 50 + 400 - 102, 8);
}

RC_GTEST_PROP(Layouts, KeepObjectsApartAndOnTheShelf, (uint64_t seed)) {
  const Layout layout = {*rc::gen::element<std::string>("low", "high", "extreme"),
                         *rc::gen::element<std::string>("known", "shifted", "unseen")};
  const Scene scene = scene_of(seed, layout);
  const std::vector<Prism> prisms = prisms_of(scene);
  for (size_t i = 0; i < scene.size(); ++i) {
    RC_ASSERT(scene[i].is_plausible());
    RC_ASSERT(Box({{4.9, 4.9}, {595.1, 395.1}}).contains(prisms[i].bounds()));
    for (size_t j = 0; j < i; ++j) RC_ASSERT(gap_between(prisms[i], prisms[j]) > 2.99);
  }
}

TEST(Exploration, ViewsFindNothingHiddenButAPushCan) {
  const Scene scene = scene_of(2, {.tier = "extreme", .must_hide = true});
  Exploration looking(scene, 16, 0);
  for (size_t camera = 0; camera < kCameras; ++camera) looking.view(camera);
  EXPECT_GE(looking.hidden(), 4);
  EXPECT_EQ(looking.found(), 0);

  Exploration pushing(scene, 16, 0);
  for (const float x : {100.0F, 300.0F, 500.0F}) pushing.push({x, 20, 0});
  EXPECT_EQ(pushing.spent(), 7);
  EXPECT_EQ(pushing.visited().count(), 1);
  EXPECT_GT(pushing.found(), 0);
}

TEST(Metrics, GiveTheHandWorkedValues) {
  EXPECT_DOUBLE_EQ(occupancy_iou(Voxels{1, 1, 1, 0}, Voxels{0, 1, 1, 1}), 0.5);
  // Class 1 scores 1/2 and class 2 scores 1/3; the unseen object's column is left out.
  EXPECT_DOUBLE_EQ(semantic_miou(Voxels{1, 2, 2, 0, 3}, Voxels{1, 1, 2, 2, kMilk}), 5.0 / 12);
}

}  // namespace
}  // namespace demoforge::shelf
