#pragma once

#include <optional>

#include "demoforge/glyph/body.h"
#include "demoforge/glyph/font.h"

namespace demoforge::glyph {

inline constexpr double kGlyphSizePx = 156;  // the longer side of the bounding box
inline constexpr double kDefaultMass = 4;

// Empty where the contours enclose nothing. Throws InputError where they cannot become a body.
std::optional<Body> build_body(const Contours& contours, double mass);

// Throws InputError, naming the font and the character, also for an absent or blank one.
Body build_body(const Font& font, char32_t character, double mass = kDefaultMass);

}  // namespace demoforge::glyph
