#include "demoforge/glyph/build_body.h"

#include "demoforge/core/error.h"
#include "demoforge/glyph/characters.h"
#include "demoforge/glyph/polygons.h"

namespace demoforge::glyph {
namespace {

// Fine enough not to show, and coarse enough that products of coordinates are exact in a double.
constexpr double kGridUnitsPerPx = 4096;
constexpr double kSimplifyTolerancePx = 0.3;
constexpr size_t kMaxContourPoints = 100'000;

Contours scaled_to_grid(const Contours& contours) {
  Contours kept;
  Box box;
  size_t points = 0;
  for (const std::vector<Vec2>& contour : contours) {
    Box own;
    for (const Vec2 point : contour) own.include(point);
    // Fonts hold stray points and lines as anchors. They must not set the scale.
    if (contour.size() < 3 || own.size().x == 0 || own.size().y == 0) continue;
    kept.push_back(contour);
    box.include(own.low);
    box.include(own.high);
    points += contour.size();
  }
  if (points > kMaxContourPoints) {
    throw InputError("its {} points are over the limit of {}", points, kMaxContourPoints);
  }
  const double scale = kGlyphSizePx * kGridUnitsPerPx / std::max(box.size().x, box.size().y);
  for (std::vector<Vec2>& contour : kept) {
    for (Vec2& point : contour) point = Vec2{point.x - box.low.x, box.high.y - point.y} * scale;
  }
  return kept;
}

}  // namespace

std::optional<Body> build_body(const Contours& contours, double mass) {
  Body body;
  body.rings = fill_and_simplify(scaled_to_grid(contours), kSimplifyTolerancePx * kGridUnitsPerPx);
  if (body.rings.empty()) return std::nullopt;
  if (const size_t vertices = vertex_count(body.rings); vertices > kMaxVertices) {
    throw InputError("its {} vertices are over the limit of {}", vertices, kMaxVertices);
  }
  body.triangles = triangulate(body.rings);

  const Vec2 centre = centroid(body.rings);
  const auto to_pixels = [&](auto& points) {
    for (Vec2& point : points) point = (point - centre) * (1 / kGridUnitsPerPx);
  };
  for (Ring& ring : body.rings) to_pixels(ring.points);
  for (Triangle& triangle : body.triangles) to_pixels(triangle);
  if (area(body.rings) < 1) throw InputError("it covers less than one pixel");
  body.mass = mass;
  body.moment = mass * moment_per_mass(body.rings);
  return body;
}

Body build_body(const Font& font, char32_t character, double mass) {
  const std::string subject =
      fmt::format("{}: {}", font.location().to_string(), describe(character));
  if (!font.has(character)) throw InputError("{} is absent from the font", subject);
  const Contours contours = font.contours(character);
  std::optional<Body> body;
  try {
    body = build_body(contours, mass);
  } catch (const InputError& error) {
    throw InputError("{}: {}", subject, error.what());
  }
  if (!body) throw InputError("{} is blank", subject);
  body->character = character;
  body->font_outlines_sha256 = font.outlines_sha256();
  return *std::move(body);
}

}  // namespace demoforge::glyph
