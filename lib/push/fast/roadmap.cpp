#include "demoforge/push/fast/roadmap.h"

namespace demoforge::push {
namespace {

// Calls visit(surface point, outward normal) about every pixel along a ring's offset curve.
template <class Visit>
void walk_offset_curve(const std::vector<Vec2>& ring, double standoff_px, const Visit& visit) {
  const auto outward = [&](size_t edge) {
    return perpendicular(normalized(ring[edge % ring.size()] - ring[(edge + 1) % ring.size()]));
  };
  const Rotation arc_step = Rotation::by(1 / standoff_px);
  for (size_t i = 0; i < ring.size(); ++i) {
    const Vec2 from = ring[i];
    const Vec2 to = ring[(i + 1) % ring.size()];
    const int samples = static_cast<int>(length(to - from)) + 1;
    for (int k = 0; k < samples; ++k) visit(from + (to - from) * (1.0 * k / samples), outward(i));
    for (Vec2 normal = outward(i); cross(normal, outward(i + 1)) > 0;
         normal = arc_step.apply(normal)) {
      visit(to, normal);
    }
  }
}

}  // namespace

Roadmap::Roadmap(const std::vector<glyph::Ring>& rings, const SurfaceField& field, Spacing spacing)
    : field_(field), clearance_px_(spacing.clearance_px) {
  for (const glyph::Ring& ring : rings) {
    walk_offset_curve(ring.points, spacing.standoff_px, [&](Vec2 surface, Vec2 normal) {
      const Vec2 position = surface + normal * spacing.standoff_px;
      if (field.distance_px(position) < spacing.standoff_px - 0.25) return;
      const bool crowded = std::any_of(contacts_.rbegin(), contacts_.rend(), [&](const Contact& c) {
        // Keep both sides of a notch or gap, and do not leave a wide hole where a curve closes.
        const double room = spacing.between_px * (&c == &contacts_.back() ? 1 : 0.6);
        return length(c.position - position) < room && dot(c.normal, normal) > 0.5;
      });
      if (!crowded) contacts_.push_back({position, normal});
    });
  }

  const size_t count = contacts_.size();
  hop_px_.assign(count * count, Routes::kUnreachable);
  for (size_t i = 0; i < count; ++i) {
    const Vec2 to = contacts_[i].position;
    for (const int j : field.clear_ways(positions_, to, clearance_px_)) {
      hop_px_[i * count + j] = hop_px_[j * count + i] =
          static_cast<float>(length(to - positions_[j]));
    }
    positions_.push_back(to);
  }
}

Routes Roadmap::routes_from(Vec2 pusher, const Frame& glyph) const {
  const size_t count = contacts_.size();
  Routes routes{std::vector(count, Routes::kUnreachable), std::vector(count, Routes::kDirect)};
  // A pusher that touches the glyph must still find a way out.
  const double clearance_px = std::min(clearance_px_, field_.distance_px(pusher) - 0.25);
  // The pusher fits through a gap that is too narrow for the full standoff.
  const Box allowed = kActionBounds.grown(2);

  std::vector<int> open;
  open.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    if (allowed.contains(glyph.to_world(positions_[i]))) open.push_back(static_cast<int>(i));
  }
  for (const int i : field_.clear_ways(positions_, pusher, clearance_px)) {
    if (!allowed.contains(glyph.to_world(positions_[i]))) continue;
    routes.length_px[i] = static_cast<float>(length(positions_[i] - pusher));
  }

  // Dijkstra's search. The arena is convex, so a hop between allowed contacts stays inside it.
  auto nearest = std::ranges::min_element(open, {}, [&](int i) { return routes.length_px[i]; });
  while (!open.empty()) {
    const int via = *nearest;
    *nearest = open.back();
    open.pop_back();
    const float* hops = &hop_px_[via * count];
    const float so_far_px = routes.length_px[via];
    float least_px = HUGE_VALF;
    for (auto it = open.begin(); it != open.end(); ++it) {
      float& length_px = routes.length_px[*it];
      if (so_far_px + hops[*it] < length_px) {
        length_px = so_far_px + hops[*it];
        routes.previous[*it] = via;
      }
      nearest = length_px < least_px ? it : nearest;
      least_px = std::min(least_px, length_px);
    }
  }
  return routes;
}

}  // namespace demoforge::push
