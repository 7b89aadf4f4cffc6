#include "demoforge/core/text.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/glyph/build_body.h"
#include "demoforge/glyph/characters.h"
#include "demoforge/glyph/font_lock.h"
#include "raster_oracle.h"
#include "support.h"

namespace demoforge::glyph {
namespace {

using test::throws;

std::vector<Vec2> rectangle(double left, double bottom, double right, double top) {
  return {{left, bottom}, {right, bottom}, {right, top}, {left, top}};
}

Body body_of(const Contours& contours) {
  return build_body(contours, 4).value_or(Body{});
}

TEST(BuildBody, ARectangleHasItsTextbookMoment) {
  const Body body = body_of({rectangle(0, 0, 200, 100)});
  EXPECT_NEAR(area(body.rings), 156 * 78, 1e-6);
  EXPECT_NEAR(body.moment, 4 * (156 * 156 + 78 * 78) / 12.0, 1e-6);
}

TEST(BuildBody, OverlappingContoursUnite) {
  const Body cross = body_of({rectangle(0, 52, 156, 104), rectangle(52, 0, 104, 156)});
  EXPECT_EQ(cross.rings.size(), 1);
  EXPECT_NEAR(area(cross.triangles), 5 * 52 * 52, 1);
}

TEST(BuildBody, HolesStayEmptyAndPiecesStayApart) {
  std::vector<Vec2> hole = rectangle(20, 20, 60, 60);
  std::ranges::reverse(hole);
  const Body body = body_of({rectangle(0, 0, 80, 80), hole, rectangle(136, 0, 156, 20)});
  EXPECT_EQ(body.rings.size(), 3);
  EXPECT_NEAR(area(body.triangles), 80 * 80 - 40 * 40 + 20 * 20, 1);
}

TEST(BuildBody, YPointsDown) {
  const Body body = build_body(test::default_font(), 'T');
  const Box box = bounds(body.rings);
  EXPECT_LT(signed_distance(body.rings, {box.low.x + 5, box.low.y + 5}), 0);
  EXPECT_GT(signed_distance(body.rings, {box.low.x + 5, box.high.y - 5}), 0);
}

TEST(BuildBody, LettersMatchTheOriginal) {
  const Json reference = test::read_reference("glyphs.json");
  if (reference.is_null()) GTEST_SKIP() << test::kNoReference;
  ASSERT_EQ(reference["glyphs"].size(), 52);
  for (const auto& item : reference["glyphs"].items()) {
    const Body body = build_body(test::default_font(), item.key()[0]);
    EXPECT_NEAR(area(body.rings) / item.value()["area"].get<double>(), 1, 0.01) << item.key();
    EXPECT_NEAR(body.moment / item.value()["moment"].get<double>(), 1, 0.01) << item.key();
  }
}

FontLocation installed(const std::string& name) {
  FontLocation location = FontLocation::parse(name);
  location.file = installed_fonts_named(location.file).at(0);
  return location;
}

// Debian 12 and 13 name some of them differently.
FontLocation in_folder(const std::string& folder, int instance) {
  const std::set<fs::path> files(fs::directory_iterator("/usr/share/fonts/" + folder), {});
  FontLocation location = {*files.begin()};
  location.instance = std::min(instance, Font(location).instance_count());
  return location;
}

TEST(BuildBody, HardGlyphsOfEveryFontFormatAreWhatFreeTypeDraws) {
  const std::vector<std::pair<FontLocation, std::u32string>> cases = {
      {installed("DejaVuSans.ttf"), U"ÇęÀ"},
      {in_folder("truetype/inter-vf", 7), U"ARe4"},
      {in_folder("opentype/cantarell", 0), U"H&"},
      {installed("JetBrainsMono-Regular.ttf"), U"Ɛ"},
      {{"/usr/share/fonts-firacode/woff2/FiraCode-Regular.woff2"}, U"Ç"},
      {installed("wqy-microhei.ttc#face=1"), U"典團"},
      {installed("Symbola_hint.ttf"), U"🐍👟🐏🐕"}};  // holes that touch each other
  for (const auto& [location, characters] : cases) {
    const Font font(location);
    const test::RasterOracle oracle(location);
    for (const char32_t character : characters) {
      const std::string subject = location.to_string() + describe(character);
      const Body body = parse_body_file(format_body_file(build_body(font, character)), subject);
      const Vec2 size = bounds(body.rings).size();
      EXPECT_NEAR(std::max(size.x, size.y), kGlyphSizePx, 0.6) << subject;
      EXPECT_NEAR(area(body.triangles), area(body.rings), 1e-6) << subject;
      EXPECT_EQ(oracle.find_difference(character, &body), std::nullopt) << subject;
    }
  }
}

TEST(RasterOracle, SeesAMissingTriangleAnotherLetterAndNoBody) {
  const test::RasterOracle oracle(test::default_font().location());
  Body body = build_body(test::default_font(), 'O');
  EXPECT_NE(oracle.find_difference('Q', &body), std::nullopt);
  EXPECT_NE(oracle.find_difference('O', nullptr), std::nullopt);
  body.triangles.pop_back();
  EXPECT_NE(oracle.find_difference('O', &body), std::nullopt);
}

TEST(BodyFile, RefusesAMeshThatIsNotTheOutline) {
  Body body = build_body(test::default_font(), 'T');
  body.triangles.pop_back();
  EXPECT_THAT([&] { parse_body_file(format_body_file(body), "T"); },
              throws<DataError>("do not fill"));
}

TEST(Coverage, HasHandWorkedValuesForASquare) {
  const Coverage coverage(body_of({rectangle(0, 0, 1, 1)}).rings);
  const Pose goal = {{300, 200}, 0};
  EXPECT_NEAR(coverage(goal, goal), 1, 1e-12);
  EXPECT_NEAR(coverage({{378, 239}, 0}, goal), 0.5 * 0.75, 1e-12);
  EXPECT_NEAR(coverage({goal.position, portable::kPi / 4}, goal), 2 * (std::sqrt(2) - 1), 1e-12);
  EXPECT_EQ(coverage({{457, 200}, 0}, goal), 0);
  EXPECT_EQ(coverage.symmetry_order(0.999), 4);
}

TEST(Characters, ReadsRangesCodesAndLoneHyphens) {
  std::vector<std::u32string> found;
  for (const CharacterRange& range : parse_characters("A-C é U+4E00-U+4E02 -")) {
    found.push_back({range.first, range.last});
  }
  EXPECT_THAT(found, testing::ElementsAre(U"AC", U"éé", U"\u4E00\u4E02", U"--"));
  EXPECT_THAT([] { parse_characters("Z-A"); }, throws<InputError>("backwards"));
  EXPECT_THAT([] { parse_characters("A,B"); }, throws<InputError>("U+002C"));
  EXPECT_THAT([] { parse_characters("e\u0301"); }, throws<InputError>("composed"));
  EXPECT_THAT([] { parse_characters("A\u2013Z"); }, throws<InputError>("plain hyphen"));
}

}  // namespace
}  // namespace demoforge::glyph
