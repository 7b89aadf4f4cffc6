#pragma once

#include "demoforge/learn/push/outline.h"
#include "demoforge/push/observation.h"

namespace demoforge::learn {

// What a policy's inputs are made from. At the start, `previous` repeats `current`.
struct Situation {
  push::Observation previous;
  push::Observation current;
  int letter = 0;                    // the glyph's place in the policy's alphabet
  const Outline* outline = nullptr;  // for the encodings that need it
};

}  // namespace demoforge::learn
