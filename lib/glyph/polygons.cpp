#include "demoforge/glyph/polygons.h"

#include <geos_c.h>
#include <polyclipping/clipper.hpp>

#include <functional>
#include <map>
#include <span>
#include <tuple>

#include "demoforge/core/error.h"
#include "demoforge/core/owned.h"

namespace demoforge::glyph {
namespace {

using Loop = std::vector<Vec2>;
using Polygon = std::vector<Loop>;  // the outer loop, then its holes

class Geos {
 public:
  using Geometry = std::unique_ptr<GEOSGeometry, std::function<void(GEOSGeometry*)>>;

  GEOSContextHandle_t context() const { return context_.get(); }

  // Null stays null: that is how GEOS reports failure.
  Geometry own(GEOSGeometry* geometry) const {
    return {geometry, [this](GEOSGeometry* owned) { GEOSGeom_destroy_r(context(), owned); }};
  }

  Geometry require(GEOSGeometry* geometry) const {
    if (geometry == nullptr) throw InputError("its contours do not form a polygon");
    return own(geometry);
  }

  Geometry make(const std::vector<Polygon>& polygons) const {
    std::vector<GEOSGeometry*> parts;
    for (const Polygon& polygon : polygons) {
      std::vector<GEOSGeometry*> rings;
      for (Loop loop : polygon) {
        loop.push_back(loop.front());
        GEOSCoordSequence* points =
            GEOSCoordSeq_copyFromBuffer_r(context(), &loop[0].x, loop.size(), 0, 0);
        rings.push_back(GEOSGeom_createLinearRing_r(context(), points));
      }
      parts.push_back(
          GEOSGeom_createPolygon_r(context(), rings[0], rings.data() + 1, rings.size() - 1));
    }
    return require(
        GEOSGeom_createCollection_r(context(), GEOS_MULTIPOLYGON, parts.data(), parts.size()));
  }

  std::vector<Polygon> polygons_of(const Geometry& geometry) const {
    std::vector<Polygon> polygons;
    for (int i = 0; i < GEOSGetNumGeometries_r(context(), geometry.get()); ++i) {
      const GEOSGeometry* part = GEOSGetGeometryN_r(context(), geometry.get(), i);
      if (GEOSGeomTypeId_r(context(), part) != GEOS_POLYGON) continue;
      if (GEOSisEmpty_r(context(), part) != 0) continue;
      Polygon& polygon = polygons.emplace_back(1, loop_of(GEOSGetExteriorRing_r(context(), part)));
      for (int hole = 0; hole < GEOSGetNumInteriorRings_r(context(), part); ++hole) {
        polygon.push_back(loop_of(GEOSGetInteriorRingN_r(context(), part, hole)));
      }
    }
    return polygons;
  }

  // Clipper leaves a few rings that touch themselves, and simplifying can strand a hole.
  Geometry made_valid(Geometry geometry) const {
    if (GEOSisValid_r(context(), geometry.get()) == 1) return geometry;
    GEOSMakeValidParams* method = GEOSMakeValidParams_create_r(context());
    GEOSMakeValidParams_setMethod_r(context(), method, GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(context(), method, 0);
    GEOSGeometry* valid = GEOSMakeValidWithParams_r(context(), geometry.get(), method);
    GEOSMakeValidParams_destroy_r(context(), method);
    return require(GEOSGeom_setPrecision_r(context(), require(valid).get(), 1, 0));
  }

 private:
  Loop loop_of(const GEOSGeometry* ring) const {
    Loop loop(GEOSGetNumCoordinates_r(context(), ring));
    GEOSCoordSeq_copyToBuffer_r(context(), GEOSGeom_getCoordSeq_r(context(), ring), &loop[0].x, 0,
                                0);
    loop.pop_back();
    return loop;
  }

  Owned<GEOSContextHandle_HS, GEOS_finish_r> context_{GEOS_init_r()};
};

bool comes_before(Vec2 a, Vec2 b) {
  return std::tie(a.x, a.y) < std::tie(b.x, b.y);
}

// Fixes direction and starting point, which the libraries leave to chance.
void normalize(Loop& loop, bool hole) {
  if ((signed_area(loop) < 0) != hole) std::ranges::reverse(loop);
  std::rotate(loop.begin(), std::ranges::min_element(loop, comes_before), loop.end());
}

Loop to_loop(const ClipperLib::Path& path) {
  Loop loop;
  for (const ClipperLib::IntPoint& point : path) {
    loop.push_back({static_cast<double>(point.X), static_cast<double>(point.Y)});
  }
  normalize(loop, !ClipperLib::Orientation(path));
  return loop;
}

// The two may touch, but do not cross.
bool encloses(const ClipperLib::Path& outer, const ClipperLib::Path& inner) {
  constexpr int kOnTheEdge = -1;
  for (const ClipperLib::IntPoint& point : inner) {
    const int place = ClipperLib::PointInPolygon(point, outer);
    if (place != kOnTheEdge) return place == 1;
  }
  return true;
}

// Where loops touch, Clipper's tree can give a hole the wrong parent or call it an island. Their
// directions are right, so each hole goes to the smallest island round it.
std::vector<Polygon> nest(ClipperLib::Paths paths) {
  const auto first_hole =
      std::stable_partition(paths.begin(), paths.end(), ClipperLib::Orientation);
  std::vector<Polygon> polygons;
  std::multimap<double, size_t> islands_by_area;
  for (const ClipperLib::Path& island : std::span(paths.begin(), first_hole)) {
    islands_by_area.emplace(ClipperLib::Area(island), polygons.size());
    polygons.emplace_back(1, to_loop(island));
  }
  for (const ClipperLib::Path& hole : std::span(first_hole, paths.end())) {
    const auto parent =
        std::find_if(islands_by_area.upper_bound(-ClipperLib::Area(hole)), islands_by_area.end(),
                     [&](const auto& island) { return encloses(paths[island.second], hole); });
    if (parent != islands_by_area.end()) polygons[parent->second].push_back(to_loop(hole));
  }
  return polygons;
}

std::vector<Polygon> fill_non_zero(const Contours& contours) {
  ClipperLib::Clipper clipper(ClipperLib::ioStrictlySimple);
  for (const Loop& contour : contours) {
    ClipperLib::Path path;
    for (const Vec2 point : contour) {
      path.emplace_back(std::llround(point.x), std::llround(point.y));
    }
    clipper.AddPath(path, ClipperLib::ptSubject, true);
  }
  ClipperLib::PolyTree tree;
  clipper.Execute(ClipperLib::ctUnion, tree, ClipperLib::pftNonZero, ClipperLib::pftNonZero);
  ClipperLib::Paths paths;
  ClipperLib::PolyTreeToPaths(tree, paths);
  return nest(std::move(paths));
}

// Triangulates after the exact map x' = stretch x + shear y. Empty on failure.
std::vector<Triangle> triangulate_sheared(const Geos& geos, Polygon polygon, Vec2 map) {
  for (Loop& loop : polygon) {
    for (Vec2& point : loop) point.x = dot(map, point);
  }
  const Geos::Geometry mesh =
      geos.own(GEOSConstrainedDelaunayTriangulation_r(geos.context(), geos.make({polygon}).get()));
  if (!mesh) return {};
  std::vector<Triangle> triangles;
  for (Polygon& piece : geos.polygons_of(mesh)) {
    Loop& corners = piece[0];
    for (Vec2& point : corners) point.x = (point.x - map.y * point.y) / map.x;
    normalize(corners, false);
    if (signed_area(corners) > 0) triangles.push_back({corners[0], corners[1], corners[2]});
  }
  return triangles;
}

// GEOS 3.11 fails on some valid polygons whose points share an x. Shearing parts those points.
std::vector<Triangle> triangulate_part(const Geos& geos, const Polygon& polygon) {
  double wanted_area = 0;
  for (const Loop& loop : polygon) wanted_area += signed_area(loop);
  for (const Vec2 map : {Vec2{1, 0}, Vec2{1009, 1}, Vec2{-1009, 1}, Vec2{3, 7}, Vec2{-7, 3}}) {
    std::vector<Triangle> triangles = triangulate_sheared(geos, polygon, map);
    if (area(triangles) == wanted_area) return triangles;  // exact, in whole units
  }
  throw InputError("its outline cannot be cut into triangles");
}

}  // namespace

std::vector<Ring> fill_and_simplify(const Contours& contours, double tolerance) {
  const Geos geos;
  const Geos::Geometry filled = geos.made_valid(geos.make(fill_non_zero(contours)));
  std::vector<Polygon> polygons = geos.polygons_of(geos.made_valid(
      geos.require(GEOSTopologyPreserveSimplify_r(geos.context(), filled.get(), tolerance))));

  std::vector<Ring> rings;
  for (size_t part = 0; part < polygons.size(); ++part) {
    for (size_t i = 0; i < polygons[part].size(); ++i) {
      normalize(polygons[part][i], i > 0);
      rings.push_back({static_cast<int>(part), i > 0, std::move(polygons[part][i])});
    }
  }
  return rings;
}

std::vector<Triangle> triangulate(const std::vector<Ring>& rings) {
  std::vector<Polygon> polygons;
  for (const Ring& ring : rings) {
    if (!ring.hole) polygons.emplace_back();
    polygons.back().push_back(ring.points);
  }
  const Geos geos;
  std::vector<Triangle> triangles;
  for (const Polygon& polygon : polygons) {
    const std::vector<Triangle> part = triangulate_part(geos, polygon);
    triangles.insert(triangles.end(), part.begin(), part.end());
  }
  return triangles;
}

std::string mesher_version() {
  const std::string_view version = GEOSversion();  // "3.11.1-CAPI-1.17.1"
  return fmt::format("GEOS {}", version.substr(0, version.find('-')));
}

}  // namespace demoforge::glyph
