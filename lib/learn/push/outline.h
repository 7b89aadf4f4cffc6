#pragma once

#include "demoforge/push/fast/surface_field.h"
#include "demoforge/push/start.h"

namespace demoforge::learn {

// A glyph's geometry as the pusher meets it, in the glyph's frame.
class Outline {
 public:
  static constexpr double kReachPx = 40;  // gaps read as this from here on

  // Where the pusher first touches when it heads for the centroid from afar.
  struct Rim {
    Vec2 position;
    Vec2 normal;
  };

  Outline(const push::Shape& shape, double pusher_radius_px);

  // Between the glyph and the edge of a pusher at `point`.
  double gap_px(Vec2 point) const { return field_.distance_px(point) - pusher_radius_px_; }
  // Away from the nearest surface, or zero if that is out of reach.
  Vec2 normal(Vec2 point) const { return field_.at(point).normal(); }
  const Rim& rim(double bearing_radians) const;

  double gyration_px() const { return gyration_px_; }
  int symmetry_order() const { return symmetry_order_; }

 private:
  double pusher_radius_px_;
  double gyration_px_;
  int symmetry_order_;
  push::SurfaceField field_;
  std::vector<Rim> rims_;
};

}  // namespace demoforge::learn
