#include "demoforge/learn/push/encoding.h"

namespace demoforge::learn {
namespace {

using portable::kPi;
using portable::kTwoPi;
using push::Observation;

constexpr double kHalfActionRangePx = 292;
constexpr double kLongAimPx = 48;
constexpr double kCoastSteps = 7;  // a free glyph goes on for about this many times its last step

Rotation rotation_by(double radians) {
  const auto angle = static_cast<float>(radians);
  return {std::cos(angle), std::sin(angle)};
}

// Steep at zero and flat far from it, since the last pixel matters as much as the first hundred.
double squash(double value) {
  return value / std::sqrt(1 + value * value);
}

Vec2 squash(Vec2 value) {
  return value * (1 / std::sqrt(1 + dot(value, value)));
}

class Features {
 public:
  explicit Features(std::vector<float>& values) : values_(values) {}
  Features& operator<<(double value) {
    values_.push_back(static_cast<float>(std::clamp(value, -7.9, 7.9)));
    return *this;
  }
  Features& operator<<(Vec2 value) { return *this << value.x << value.y; }
  Features& operator<<(Rotation value) { return *this << value.sine << value.cosine; }

 private:
  std::vector<float>& values_;
};

class PublishedEncoding final : public Encoding {
 public:
  PublishedEncoding(size_t alphabet_size, bool with_glyph_pose)
      : alphabet_size_(alphabet_size), with_glyph_pose_(with_glyph_pose) {}

  void add_features(const Situation& situation, std::vector<float>& features) const override {
    Features out(features);
    for (const Observation& frame : {situation.previous, situation.current}) {
      out << encode(situation, frame.pusher());
      if (with_glyph_pose_) out << encode(situation, frame.glyph().position);
      out << encode(situation, frame.goal().position);
      if (with_glyph_pose_) out << rotation_by(frame.glyph_angle);
      out << rotation_by(frame.goal_angle);
      features.resize(features.size() + alphabet_size_);
      features[features.size() - alphabet_size_ + situation.letter] = 1;
    }
  }

  Vec2 encode(const Situation& /*situation*/, Vec2 target) const override {
    return (target - push::kArenaCentre) * (1 / kHalfActionRangePx);
  }

  Vec2 decode(const Situation& /*situation*/, Vec2 code) const override {
    return push::kArenaCentre + code * kHalfActionRangePx;
  }

 private:
  size_t alphabet_size_;
  bool with_glyph_pose_;
};

// A situation in a frame at the glyph's centroid. Velocities are per step. The pusher's own is
// left out: it nearly gives the next action away, and a network that has it learns only to go on.
struct Motion {
  Motion(const Situation& situation, Rotation frame) {
    const Pose glyph = situation.current.glyph();
    const Pose before = situation.previous.glyph();
    pusher = frame.undo(situation.current.pusher() - glyph.position);
    velocity = frame.undo(glyph.position - before.position);
    spin = std::remainder(glyph.angle - before.angle, kTwoPi);
    error = frame.undo(situation.current.goal().position - glyph.position);
    turn = situation.current.goal_angle - glyph.angle;
  }

  Vec2 rest_error() const { return error - velocity * kCoastSteps; }
  double rest_turn(int symmetry_order) const {
    return std::remainder(turn - spin * kCoastSteps, kTwoPi / symmetry_order);
  }
  // How the glyph's frame moves at the pusher.
  Vec2 drift() const { return velocity + perpendicular(pusher) * spin; }

  Vec2 pusher, velocity, error;
  double spin, turn;
};

void add_turn(Features& out, double turn) {
  out << turn / 2 << squash(turn / 0.4) << squash(turn / 0.08) << squash(turn / 0.015);
}

void add_motion(Features& out, const Motion& motion) {
  out << motion.drift() * 0.2 << squash(motion.drift());
  out << motion.velocity * 0.3 << squash(motion.velocity * 3) << motion.spin * 20
      << squash(motion.spin * 200) << length(motion.pusher) / 100;
  const Vec2 error = motion.rest_error();
  out << squash(motion.error * 0.1) << error * 0.01 << squash(error * 0.03) << squash(error * 0.15)
      << squash(error * 0.7) << std::log1p(static_cast<float>(length(error))) / 2 - 1;
}

// For each pair of walls, the nearer one's normal, fading with distance.
void add_walls(Features& out, const Observation& observation, Rotation frame) {
  for (const auto& [point, range_px] :
       {std::pair{observation.glyph().position, 170.0}, {observation.pusher(), 70.0}}) {
    const Vec2 inward = push::kArenaCentre - point;
    const auto nearness = [range = range_px](double offset) {
      return std::copysign(std::max(0.0, 1 - (310 - std::abs(offset)) / range), offset) * 2;
    };
    const Vec2 both = {nearness(inward.x), nearness(inward.y)};
    out << frame.undo(both) << std::min(std::abs(both.x), std::abs(both.y));
  }
}

// Actions are offsets from the pusher, whose length is compressed by a square root.
class RelativeEncoding : public Encoding {
 public:
  Vec2 encode(const Situation& situation, Vec2 target) const override {
    const Vec2 aim = frame_of(situation).undo(target - situation.current.pusher());
    return aim * (1 / std::sqrt(std::max(length(aim), 1e-6) * kLongAimPx));
  }

  Vec2 decode(const Situation& situation, Vec2 code) const override {
    return situation.current.pusher() +
           frame_of(situation).apply(code * (length(code) * kLongAimPx));
  }

 protected:
  virtual Rotation frame_of(const Situation& situation) const = 0;
};

class GlyphFrameEncoding final : public RelativeEncoding {
 public:
  void add_features(const Situation& situation, std::vector<float>& features) const override {
    const Rotation frame = frame_of(situation);
    const Motion motion(situation, frame);
    Features out(features);
    add_motion(out, motion);
    add_walls(out, situation.current, frame);
    // The network learns which letters look the same upside down.
    add_turn(out, motion.rest_turn(1));
    add_turn(out, motion.rest_turn(2));
    out << rotation_by(motion.rest_turn(1)) << squash(std::remainder(motion.turn, kPi) / 0.1);

    const Vec2 bearing = normalized(motion.pusher);
    const Rotation polar = {bearing.x, bearing.y};
    out << motion.pusher * 0.01 << bearing << polar.undo(squash(motion.rest_error() * 0.15))
        << polar.undo(motion.drift() * 0.2);
    for (const double period_px : {40.0, 16.0, 7.0}) {
      out << rotation_by(motion.pusher.x / period_px) << rotation_by(motion.pusher.y / period_px);
    }
  }

 protected:
  Rotation frame_of(const Situation& situation) const override {
    return rotation_by(situation.current.glyph_angle);
  }
};

class OutlineEncoding final : public RelativeEncoding {
 public:
  void add_features(const Situation& situation, std::vector<float>& features) const override {
    const Outline& outline = *situation.outline;
    const Rotation frame = frame_of(situation);
    const Motion motion(situation, frame);
    const double turn = motion.rest_turn(outline.symmetry_order());
    Features out(features);
    add_motion(out, motion);
    add_walls(out, situation.current, frame);
    add_turn(out, turn);
    out << squash(std::remainder(motion.turn, kTwoPi / outline.symmetry_order()) / 0.1)
        << outline.gyration_px() / 10 - 5.5 << (outline.symmetry_order() > 1 ? 1.0 : 0.0);

    const double bearing = std::atan2(frame.sine, frame.cosine) - situation.current.glyph_angle;
    add_surroundings(out, outline, motion, rotation_by(bearing));
    add_rim(out, outline, motion, bearing, turn);
  }

 protected:
  Rotation frame_of(const Situation& situation) const override {
    const Vec2 bearing =
        normalized(situation.current.pusher() - situation.current.glyph().position);
    return {bearing.x, bearing.y};
  }

 private:
  static constexpr int kProbes = 12;
  static constexpr int kRimPoints = 24;

  // `to_glyph` turns this frame into the glyph's.
  static void add_surroundings(Features& out, const Outline& outline, const Motion& motion,
                               Rotation to_glyph) {
    const Vec2 here = to_glyph.apply(motion.pusher);
    const double gap_px = outline.gap_px(here);
    const Vec2 normal = to_glyph.undo(outline.normal(here));
    const Rotation surface = {normal.x, normal.y};
    out << gap_px / 20 << squash(gap_px / 6) << squash(gap_px) << normal
        << cross(motion.pusher, normal) / outline.gyration_px()
        << surface.undo(squash(motion.rest_error() * 0.15)) << surface.undo(motion.drift() * 0.2)
        << surface.undo(squash(motion.drift()));
    for (int i = 0; i < kProbes; ++i) {
      const Vec2 direction = to_glyph.apply(rotation_by(kTwoPi * i / kProbes).apply({1, 0}));
      for (const double reach_px : {9.0, 24.0, 48.0}) {
        out << (outline.gap_px(here + direction * reach_px) - gap_px) / reach_px;
      }
    }
  }

  // Round the glyph, starting from the pusher: how far out the rim is, and what a push there does.
  static void add_rim(Features& out, const Outline& outline, const Motion& motion, double bearing,
                      double turn) {
    const Vec2 error = rotation_by(bearing).apply(motion.rest_error());
    const double turn_px = turn * outline.gyration_px();
    const double size_px = std::sqrt(dot(error, error) + turn_px * turn_px) + 0.5;
    for (int i = 0; i < kRimPoints; ++i) {
      const Outline::Rim& rim = outline.rim(bearing + kTwoPi * i / kRimPoints);
      const double lever = -cross(rim.position, rim.normal) / outline.gyration_px();
      const double alignment = (lever * turn_px - dot(rim.normal, error)) / size_px;
      out << length(rim.position) / 30 - 2.8 << lever << alignment / std::sqrt(1 + lever * lever);
    }
  }
};

}  // namespace

std::unique_ptr<Encoding> make_published_encoding(size_t alphabet_size, bool with_glyph_pose) {
  return std::make_unique<PublishedEncoding>(alphabet_size, with_glyph_pose);
}

std::unique_ptr<Encoding> make_glyph_frame_encoding() {
  return std::make_unique<GlyphFrameEncoding>();
}

std::unique_ptr<Encoding> make_outline_encoding() {
  return std::make_unique<OutlineEncoding>();
}

}  // namespace demoforge::learn
