#pragma once

#include <optional>

#include "demoforge/core/bytes.h"
#include "demoforge/glyph/body.h"
#include "demoforge/push/observation.h"
#include "demoforge/push/raster.h"

namespace demoforge::push {

inline constexpr int kMaxImageSize = 1024;
inline constexpr int kDefaultImageSize = 96;  // where a release stores no frames
inline constexpr Colour kPaperColour = {241, 244, 239};
inline constexpr Colour kGoalColour = {43, 154, 143};
inline constexpr Colour kGlyphColour = {237, 126, 67};
inline constexpr Colour kPusherColour = {26, 40, 47};

// A frame is a pure function of the body, the pusher's radius and the observation.
class Renderer {
 public:
  // Refers to `body`.
  Renderer(const glyph::Body& body, double pusher_radius_px, int size);

  size_t frame_bytes() const { return size_t{3} * size_ * size_; }
  // `frame` is RGB, row by row.
  void draw(const Observation& observation, std::span<uint8_t> frame);

 private:
  void draw_background(const Pose& goal);
  void add_glyph(const Pose& pose);
  void add_stroke(Vec2 from, Vec2 to);

  const glyph::Body& body_;
  int size_;
  double scale_;
  Raster raster_;
  std::vector<Vec2> pusher_outline_;  // in image pixels, about its centre
  std::optional<Pose> drawn_goal_;
  Bytes background_;
};

}  // namespace demoforge::push
