#include "raster_oracle.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_BBOX_H
#include FT_OUTLINE_H

#include <numeric>

#include "demoforge/core/bytes.h"
#include "demoforge/core/error.h"
#include "demoforge/glyph/build_body.h"
#include "demoforge/push/raster.h"

namespace demoforge::test {
namespace {

constexpr int kMarginPx = 4;
constexpr int kSide = static_cast<int>(glyph::kGlyphSizePx) + 2 * kMarginPx;
constexpr double kUnitsPerPx = 64;        // FreeType's
constexpr double kMostMeanShiftPx = 0.3;  // what simplifying may do
// Of one pixel. Two edges may cross it, and FreeType counts a contour twice where two overlap.
constexpr double kMostCoverageError = 0.9;

using Picture = std::vector<uint8_t>;  // how much of each pixel is covered, with y down

Vec2 centre_of(int pixel) {
  const auto [row, column] = std::div(pixel, kSide);
  return {column + 0.5, row + 0.5};
}

// Leaves out the anchors: contours too short to enclose anything.
Box bounds_of(const FT_Outline& outline) {
  Box box;
  for (int i = 0, first = 0; i < outline.n_contours; first = outline.contours[i++] + 1) {
    FT_Outline one = outline;
    auto last = outline.contours[i];
    last -= first;
    one.n_contours = 1;
    one.n_points = last + 1;
    one.contours = &last;
    one.points += first;
    one.tags += first;
    FT_BBox own{};
    FT_Outline_Get_BBox(&one, &own);
    if (one.n_points < 3 || own.xMin == own.xMax || own.yMin == own.yMax) continue;
    box.include({static_cast<double>(own.xMin), static_cast<double>(own.yMin)});
    box.include({static_cast<double>(own.xMax), static_cast<double>(own.yMax)});
  }
  return box;
}

Picture draw_outline(FT_Library library, FT_Outline& outline) {
  Picture picture(size_t{kSide} * kSide);
  const Box box = bounds_of(outline);
  if (box.size().x <= 0) return picture;
  const double scale = glyph::kGlyphSizePx / std::max(box.size().x, box.size().y);
  for (FT_Vector& point : std::span(outline.points, outline.n_points)) {
    const Vec2 from_corner =
        Vec2{static_cast<double>(point.x), static_cast<double>(point.y)} - box.low;
    const Vec2 placed = (from_corner * scale + Vec2{kMarginPx, kMarginPx}) * kUnitsPerPx;
    point = {std::lround(placed.x), std::lround(placed.y)};
  }
  const FT_Bitmap bitmap = {.rows = kSide,
                            .width = kSide,
                            .pitch = kSide,
                            .buffer = picture.data(),
                            .num_grays = 256,
                            .pixel_mode = FT_PIXEL_MODE_GRAY};
  if (FT_Outline_Get_Bitmap(library, &outline, &bitmap) != 0) throw Error("FreeType cannot draw");
  return picture;
}

Picture draw_triangles(const glyph::Body& body, Vec2 centroid) {
  push::Raster raster(kSide);
  for (auto [a, b, c] : body.triangles) {
    if (cross(b - a, c - a) < 0) std::swap(b, c);
    for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
      raster.add_edge(from + centroid, to + centroid);
    }
  }
  Picture colours(size_t{3} * kSide * kSide);
  raster.paint(colours, {255, 255, 255});
  Picture picture(colours.size() / 3);
  for (size_t i = 0; i < picture.size(); ++i) picture[i] = colours[3 * i];
  return picture;
}

}  // namespace

RasterOracle::RasterOracle(const glyph::FontLocation& location) {
  const FT_Long index = location.face + (FT_Long{location.instance} << 16);
  if (FT_Init_FreeType(&library_) != 0 ||
      FT_New_Face(library_, location.file.c_str(), index, &face_) != 0) {
    throw Error("{}: FreeType cannot open it", location.to_string());
  }
}

RasterOracle::~RasterOracle() {
  FT_Done_FreeType(library_);
}

std::optional<std::string> RasterOracle::find_difference(char32_t character,
                                                         const glyph::Body* body) const {
  if (FT_Load_Char(face_, character, FT_LOAD_NO_SCALE) != 0) return "FreeType cannot load it";
  const Picture wanted = draw_outline(library_, face_->glyph->outline);
  const double ink = std::accumulate(wanted.begin(), wanted.end(), 0.0);
  if (body == nullptr) {
    if (ink < 255) return std::nullopt;
    return fmt::format("no body, where FreeType inks {:.0f} pixels", ink / 255);
  }
  if (ink == 0) return "a body, where FreeType inks nothing";

  // A body keeps only its centroid. Simplifying moves that, by pixels in a hairline glyph, so the
  // two are also laid corner on corner.
  Vec2 centroid;
  for (int i = 0; i < kSide * kSide; ++i) centroid = centroid + centre_of(i) * (wanted[i] / ink);
  const Box box = glyph::bounds(body->rings);
  const Vec2 by_corner = Vec2{kMarginPx - box.low.x, kSide - kMarginPx - box.high.y};
  double perimeter = 0;
  glyph::for_each_edge(body->rings, [&](Vec2 a, Vec2 b) { perimeter += length(b - a); });

  std::string difference;
  for (const Vec2 origin : {by_corner, centroid}) {
    const Picture found = draw_triangles(*body, origin);
    int sum = 0;
    int worst = 0;
    for (size_t i = 0; i < found.size(); ++i) {
      sum += std::abs(found[i] - wanted[i]);
      worst = std::max(worst, std::abs(found[i] - wanted[i]));
    }
    const double mean_shift_px = sum / 255.0 / perimeter;
    if (mean_shift_px <= kMostMeanShiftPx && worst <= 255 * kMostCoverageError) return std::nullopt;
    difference += fmt::format("edges are {:.2f} px off on average, and a pixel is {:.0f}% off; ",
                              mean_shift_px, worst / 2.55);
  }
  return difference;
}

}  // namespace demoforge::test
