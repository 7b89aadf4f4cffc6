#include "demoforge/push/record.h"
#include "demoforge/push/rules.h"
#include "support.h"

namespace demoforge::push {
namespace {

glyph::Body body_in(const Json& trace) {
  glyph::Body body{.mass = trace["mass"], .moment = trace["moment"]};
  for (const Json& stored : trace["rings"]) {
    glyph::Ring& ring = body.rings.emplace_back(glyph::Ring{stored["part"], stored["hole"]});
    for (const Json& point : stored["points"]) ring.points.push_back({point[0], point[1]});
    if ((glyph::signed_area(ring.points) < 0) != ring.hole) std::ranges::reverse(ring.points);
  }
  for (const Json& corners : trace["triangles"]) {
    glyph::Triangle& triangle = body.triangles.emplace_back();
    for (size_t i = 0; i < 3; ++i) triangle[i] = {corners[i][0], corners[i][1]};
  }
  return body;
}

TEST(World, FollowsTheOriginalsTraces) {
  for (const char* code : {"41", "42", "4f", "54", "57", "65", "69", "6c"}) {
    const Json trace = test::read_reference(fmt::format("trace-u00{}.json", code));
    if (trace.is_null()) GTEST_SKIP() << test::kNoReference;
    const Shape shape(body_in(trace));
    Rules rules = default_rules();
    rules.physics.glyph_friction = trace["block_friction"];
    Environment environment(shape, rules, parse_start(trace["reset_options"]));
    for (size_t step = 0; step < trace["states"].size(); ++step) {
      if (step > 0) environment.step(trace["actions"][step - 1]);
      const State& state = environment.state();
      const std::vector found = {state.pusher.x,         state.pusher.y,    state.glyph.position.x,
                                 state.glyph.position.y, state.glyph.angle, environment.coverage()};
      ASSERT_THAT(found, testing::Pointwise(testing::DoubleNear(1e-6),
                                            trace["states"][step].get<std::vector<double>>()))
          << code << " at step " << step;
    }
  }
}

class EitherEngine : public testing::TestWithParam<const char*> {
 protected:
  EitherEngine() { rules_.engine = GetParam(); }
  Shape shape_ = test::shape_of('I');
  Rules rules_ = default_rules();
};

INSTANTIATE_TEST_SUITE_P(World, EitherEngine, testing::Values("chipmunk", "box2d"),
                         [](const auto& engine) { return std::string(engine.param); });

TEST_P(EitherEngine, AFreeGlyphCoastsAsItsDampingSays) {
  const auto world = make_world(
      shape_.body, rules_, {.pusher = {50, 50}, .glyph = {{300, 300}}, .glyph_velocity = {100, 0}});
  for (int step = 0; step < kControlHz; ++step) world->step({50, 50});
  EXPECT_NEAR(world->state().glyph_velocity.x, 12, 0.01);
  EXPECT_NEAR(world->state().glyph.position.x, 300 + 100 * (1 - 0.12) / -std::log(0.12), 0.3);
}

TEST_P(EitherEngine, WallsStopTheGlyph) {
  const auto world = make_world(shape_.body, rules_, {.pusher = {400, 320}, .glyph = {{500, 320}}});
  for (int step = 0; step < 100; ++step) world->step({612, 320});
  EXPECT_NEAR(glyph::bounds(shape_.body.rings, world->state().glyph).high.x, 628, 1);
}

TEST_P(EitherEngine, AnOffCentrePushEndsWhereChipmunksDoes) {
  const auto outcome = [&](const Rules& rules) {
    const auto world =
        make_world(shape_.body, rules, {.pusher = {260, 350}, .glyph = {{320, 320}}});
    for (int step = 0; step < 30; ++step) world->step({330, 365});
    return world->state().glyph;
  };
  const Pose expected = outcome(default_rules());
  const Pose found = outcome(rules_);
  EXPECT_LT(found.angle, -0.2);
  EXPECT_NEAR(found.angle, expected.angle, 0.03);
  EXPECT_LT(length(found.position - expected.position), 1.5);
}

TEST(World, StartsExactlyWhereItIsPut) {
  Random random(3);
  for (const char32_t letter : std::u32string(U"JLPij")) {
    const Shape shape = test::shape_of(letter);
    const State start = sample_start(shape, default_rules(), {}, random).state();
    EXPECT_EQ(make_world(shape.body, default_rules(), start)->state(), start);
  }
}

TEST(World, SuccessDependsOnCoverageAlone) {
  const Shape shape = test::shape_of('I');
  const Rules rules = default_rules();
  const double width = glyph::bounds(shape.body.rings).size().x;
  for (const Action pusher : {Action{50, 50}, Action{590, 320}}) {
    for (const double uncovered : {0.049, 0.051}) {
      Environment environment(
          shape, rules, {{{320 + uncovered * width, 320}}, target_of(pusher), {kArenaCentre}});
      environment.step(pusher);
      EXPECT_EQ(environment.terminated(), uncovered < 0.05);
      EXPECT_NEAR(environment.reward(), std::min((1 - uncovered) / 0.95, 1.0), 1e-9);
    }
  }
}

TEST(World, StartsKeepTheirDistances) {
  const Shape shape = test::shape_of('W');
  const Rules rules = default_rules();
  Random random(4);
  const Box allowed = {{60, 60}, {580, 580}};
  for (int i = 0; i < 500; ++i) {
    const Start start = sample_start(shape, rules, {.anywhere = true}, random);
    EXPECT_TRUE(allowed.contains(glyph::bounds(shape.body.rings, start.glyph)));
    EXPECT_TRUE(allowed.contains(glyph::bounds(shape.body.rings, start.goal)));
    EXPECT_GE(glyph::signed_distance(shape.body.rings, Frame(start.glyph).to_local(start.pusher)),
              20);
  }
}

}  // namespace
}  // namespace demoforge::push
