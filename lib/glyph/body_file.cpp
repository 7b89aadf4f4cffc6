#include "demoforge/glyph/body_file.h"

#include "demoforge/core/error.h"
#include "demoforge/core/json.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"

namespace demoforge::glyph {
namespace {

template <class Points>
Json points_to_json(const Points& points) {
  Json list = Json::array();
  for (const Vec2 point : points) list.push_back({point.x, point.y});
  return list;
}

Vec2 point_from_json(const Json& pair) {
  return {pair[0], pair[1]};
}

bool nearly_equal(double a, double b) {
  return std::abs(a - b) <= 1e-6 * std::abs(b);
}

void check_consistency(const Body& body, std::string_view source) {
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) throw DataError("{}: {}", source, fault);
  };
  require(vertex_count(body.rings) <= kMaxVertices, "too many vertices");
  require(area(body.rings) >= 1, "the rings cover less than one pixel");
  require(length(centroid(body.rings)) < 1e-6, "the centroid is not at the origin");
  require(nearly_equal(body.moment, body.mass * moment_per_mass(body.rings)),
          "the moment is not that of the rings");

  std::vector<Ring> mesh;
  for (const Triangle& triangle : body.triangles) {
    Ring& ring = mesh.emplace_back(Ring{.points = {triangle.begin(), triangle.end()}});
    if (signed_area(ring.points) < 0) std::ranges::reverse(ring.points);
    require(signed_area(ring.points) > 1e-9, "a triangle has no area");
  }
  require(nearly_equal(area(mesh), area(body.rings)) && length(centroid(mesh)) < 1e-6 &&
              nearly_equal(moment_per_mass(mesh), moment_per_mass(body.rings)),
          "the triangles do not fill the rings");
}

}  // namespace

std::string format_body_file(const Body& body) {
  Json rings = Json::array();
  for (const Ring& ring : body.rings) {
    rings.push_back(
        {{"part", ring.part}, {"hole", ring.hole}, {"points", points_to_json(ring.points)}});
  }
  Json triangles = Json::array();
  for (const Triangle& triangle : body.triangles) triangles.push_back(points_to_json(triangle));
  const Json file = {{"letter", encode_utf8({&body.character, 1})},
                     {"font_outlines_sha256", body.font_outlines_sha256},
                     {"mass", body.mass},
                     {"moment", body.moment},
                     {"rings", std::move(rings)},
                     {"triangles", std::move(triangles)}};
  return file.dump() + "\n";
}

Body parse_body_file(std::string_view text, std::string_view source) {
  static const Schema schema(Schema::load("body"));
  const Json file = parse_json(text, source);
  schema.require(file, source);

  Body body{.character = decode_utf8(file["letter"].get<std::string>()).front(),
            .font_outlines_sha256 = file["font_outlines_sha256"],
            .mass = file["mass"],
            .moment = file["moment"]};
  for (const Json& stored : file["rings"]) {
    Ring& ring = body.rings.emplace_back(Ring{.part = stored["part"], .hole = stored["hole"]});
    for (const Json& point : stored["points"]) ring.points.push_back(point_from_json(point));
  }
  for (const Json& corners : file["triangles"]) {
    body.triangles.push_back(
        {point_from_json(corners[0]), point_from_json(corners[1]), point_from_json(corners[2])});
  }
  check_consistency(body, source);
  return body;
}

std::string body_file_path(char32_t character, std::string_view text) {
  return fmt::format("bodies/{}-{:.12}.json", character_slug(character), sha256(text));
}

std::string character_slug(char32_t character) {
  return fmt::format("u{:04x}", static_cast<uint32_t>(character));
}

}  // namespace demoforge::glyph
