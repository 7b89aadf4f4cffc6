#pragma once

#include <memory>

#include "demoforge/learn/push/situation.h"

namespace demoforge::learn {

// How situations and actions are put to a network.
class Encoding {
 public:
  virtual ~Encoding() = default;
  // Appends the same number of values for every situation, each within [-8, 8].
  virtual void add_features(const Situation& situation, std::vector<float>& features) const = 0;
  virtual Vec2 encode(const Situation& situation, Vec2 target) const = 0;
  virtual Vec2 decode(const Situation& situation, Vec2 code) const = 0;
};

// The original's: two frames of arena coordinates, each with a one-hot letter. The glyph's pose is
// left out for policies that see images.
std::unique_ptr<Encoding> make_published_encoding(size_t alphabet_size, bool with_glyph_pose);
// Everything as seen from the glyph, so that a new goal angle is nothing new.
std::unique_ptr<Encoding> make_glyph_frame_encoding();
// Everything as seen along the line from the glyph to the pusher, with the outline's geometry and
// no identity, so that a new glyph is nothing new either.
std::unique_ptr<Encoding> make_outline_encoding();

}  // namespace demoforge::learn
