#pragma once

#include <string>

#include "demoforge/glyph/body.h"

namespace demoforge::glyph {

// The outline, triangles and centroid.
std::string to_svg(const Body& body);

}  // namespace demoforge::glyph
