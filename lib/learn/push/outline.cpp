#include "demoforge/learn/push/outline.h"

namespace demoforge::learn {
namespace {

constexpr int kBearings = 720;
constexpr double kSymmetryOverlap = 0.99;

}  // namespace

Outline::Outline(const push::Shape& shape, double pusher_radius_px)
    : pusher_radius_px_(pusher_radius_px),
      gyration_px_(std::sqrt(shape.body.moment / shape.body.mass)),
      symmetry_order_(shape.coverage.symmetry_order(kSymmetryOverlap)),
      field_(shape.body.rings, pusher_radius_px + kReachPx) {
  const double outside_px = glyph::radius(shape.body.rings) + pusher_radius_px;
  for (int i = 0; i < kBearings; ++i) {
    const Vec2 direction = Rotation::by(portable::kTwoPi * i / kBearings).apply({1, 0});
    double distance_px = outside_px;
    while (distance_px > 0 && gap_px(direction * distance_px) > 0.25) {
      distance_px -= gap_px(direction * distance_px);
    }
    const Vec2 position = direction * std::max(distance_px, 0.0);
    rims_.push_back({position, normal(position)});
  }
}

const Outline::Rim& Outline::rim(double bearing_radians) const {
  const int64_t nearest = std::llround(bearing_radians / portable::kTwoPi * kBearings);
  return rims_[(nearest % kBearings + kBearings) % kBearings];
}

}  // namespace demoforge::learn
