#pragma once

#include <vector>

#include "demoforge/glyph/body.h"
#include "demoforge/glyph/font.h"

// Polygon operations by Clipper and GEOS. They work in whole grid units, and throw InputError.
namespace demoforge::glyph {

// Fills contours by the non-zero rule, then drops points that move the outline by less than
// `tolerance`, keeping its topology. Empty where the contours enclose nothing.
std::vector<Ring> fill_and_simplify(const Contours& contours, double tolerance);

// Triangles that use only the rings' own points.
std::vector<Triangle> triangulate(const std::vector<Ring>& rings);

// Such as "GEOS 3.11.1". Other versions give other points or triangles for a few glyphs.
std::string mesher_version();

}  // namespace demoforge::glyph
