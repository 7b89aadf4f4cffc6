#include "demoforge/push/renderer.h"

#include "support.h"

namespace demoforge::push {
namespace {

// The share of a pixel inside a triangle, by counting points.
double sampled_share(const std::vector<glyph::Ring>& triangle, int column, int row) {
  constexpr int kSamples = 40;
  int inside = 0;
  for (int y = 0; y < kSamples; ++y) {
    for (int x = 0; x < kSamples; ++x) {
      const Vec2 point = {column + (x + 0.5) / kSamples, row + (y + 0.5) / kSamples};
      inside += glyph::signed_distance(triangle, point) < 0 ? 1 : 0;
    }
  }
  return static_cast<double>(inside) / (kSamples * kSamples);
}

TEST(Raster, AgreesWithPointSamplingAlsoPastTheEdges) {
  constexpr int kSize = 6;
  Raster raster(kSize);
  Random random(5);
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<glyph::Ring> triangle(1);
    std::vector<Vec2>& corners = triangle[0].points;
    for (int i = 0; i < 3; ++i) corners.push_back({random.uniform(-6, 12), random.uniform(-6, 12)});
    if (glyph::signed_area(corners) < 0) std::ranges::reverse(corners);
    std::vector<uint8_t> image(size_t{3} * kSize * kSize);
    glyph::for_each_edge(triangle, [&](Vec2 from, Vec2 to) { raster.add_edge(from, to); });
    raster.paint(image, {255, 255, 255});
    for (int pixel = 0; pixel < kSize * kSize; ++pixel) {
      ASSERT_NEAR(image[3 * pixel] / 255.0, sampled_share(triangle, pixel % kSize, pixel / kSize),
                  0.02)
          << "trial " << trial << ", pixel " << pixel;
    }
  }
}

class Frames : public testing::Test {
 protected:
  Bytes draw(const Observation& observation, int size = 96) {
    Renderer renderer(shape_.body, 16, size);
    Bytes frame(renderer.frame_bytes());
    renderer.draw(observation, frame);
    return frame;
  }

  Shape shape_ = test::shape_of('O');
  Observation scene_ = {500, 100, 150, 480, 0, 320, 320, 0};
};

TEST_F(Frames, ShowEachThingInItsColour) {
  const Bytes frame = draw(scene_, 640);
  const auto at = [&](int x, int y) {
    const uint8_t* rgb = &frame[3 * (y * 640 + x)];
    return Colour{rgb[0], rgb[1], rgb[2]};
  };
  EXPECT_EQ(at(500, 100), kPusherColour);
  EXPECT_EQ(at(150 + 60, 480), kGlyphColour);
  EXPECT_EQ(at(150, 480), kPaperColour);  // the hole
  EXPECT_EQ(at(330, 320), kGoalColour);   // the heading line
  EXPECT_EQ(at(320 - 60, 320), (Colour{192, 222, 215}));
}

TEST_F(Frames, ShowAFifthOfAnArenaPixel) {
  Observation moved = scene_;
  moved.glyph_x += 0.2F;
  EXPECT_NE(draw(moved), draw(scene_));
}

TEST_F(Frames, DoNotDependOnEarlierOnes) {
  Renderer renderer(shape_.body, 16, 96);
  Bytes frame(renderer.frame_bytes());
  renderer.draw({5, 5, 630, 630, 1, 10, 600, 2}, frame);
  renderer.draw(scene_, frame);
  EXPECT_EQ(frame, draw(scene_));
}

}  // namespace
}  // namespace demoforge::push
