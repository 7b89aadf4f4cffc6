#pragma once

#include <vector>

#include "demoforge/push/fast/surface_field.h"
#include "demoforge/push/world.h"

namespace demoforge::push {

// A place for the pusher's centre, just clear of the glyph, in the glyph's frame.
struct Contact {
  Vec2 position;
  Vec2 normal;  // away from the glyph
};

struct Routes {
  static constexpr float kUnreachable = 1e9F;
  static constexpr int kDirect = -1;

  std::vector<float> length_px;  // for each contact
  std::vector<int> previous;     // the contact before it on its route, or kDirect
};

// Contacts all round a glyph, which are also the waypoints of the routes between them.
class Roadmap {
 public:
  struct Spacing {
    double standoff_px;   // from the glyph to each contact
    double clearance_px;  // from the glyph to a route
    double between_px;    // from one contact to the next
  };

  // Refers to `field`.
  Roadmap(const std::vector<glyph::Ring>& rings, const SurfaceField& field, Spacing spacing);

  const std::vector<Contact>& contacts() const { return contacts_; }

  // The shortest ways from `pusher`, given in the glyph's frame, that stay inside the walls.
  Routes routes_from(Vec2 pusher, const Frame& glyph) const;

 private:
  const SurfaceField& field_;
  double clearance_px_;
  std::vector<Contact> contacts_;
  std::vector<Vec2> positions_;  // theirs
  std::vector<float> hop_px_;    // for each pair of contacts that see each other
};

}  // namespace demoforge::push
