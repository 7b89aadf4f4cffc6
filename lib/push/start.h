#pragma once

#include <optional>

#include "demoforge/core/random.h"
#include "demoforge/glyph/coverage.h"
#include "demoforge/push/world.h"

namespace demoforge::push {

// A body with what is worked out once for it.
struct Shape {
  explicit Shape(glyph::Body source) : body(std::move(source)), coverage(body.rings) {}

  glyph::Body body;
  glyph::Coverage coverage;
};

// An episode's reset options. Everything starts at rest.
struct Start {
  Pose glyph;
  Vec2 pusher;
  Pose goal;

  State state() const { return {.pusher = pusher, .glyph = glyph}; }
};

struct GoalChoice {
  std::optional<double> degrees;  // uniform if empty
  bool anywhere = false;          // else at the centre
};

Start sample_start(const Shape& shape, const Rules& rules, const GoalChoice& goal, Random& random);

}  // namespace demoforge::push
