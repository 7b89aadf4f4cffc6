#pragma once

#include <string>

#include "demoforge/shelf/pushes.h"

namespace demoforge::shelf {

struct Pushed {
  Scene scene;    // what the rod did not disturb is exactly as before
  double travel;  // of the tip; short of the full travel if the objects jammed
  bool valid;     // no object's centre has left the shelf
};

// In Box2D. The push and the objects must be plausible.
Pushed run_push(std::span<const Object> scene, const Push& push);

std::string engine_version();

}  // namespace demoforge::shelf
