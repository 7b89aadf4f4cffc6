#pragma once

#include <string>

#include "demoforge/core/random.h"
#include "demoforge/shelf/object.h"

namespace demoforge::shelf {

// How scenes are drawn.
struct Layout {
  std::string tier = "low";       // "low", "high" or "extreme"
  std::string objects = "known";  // or "shifted" in shape, or with "unseen" ones among them
  int extra_objects = 0;          // more small ones
  double clearance = 5;
  // Keep only scenes that hide as much as the tier's tests ask for.
  bool must_hide = false;
};

// Throws InputError if no try gives such a scene.
Scene draw_scene(const Layout& layout, Random& random);

}  // namespace demoforge::shelf
