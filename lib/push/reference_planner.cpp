#include "demoforge/push/reference_planner.h"

#include <deque>

namespace demoforge::push {
namespace {

constexpr int kMaxRounds = 40;
constexpr int kRays = 20;
constexpr double kContactGapPx = 3;
constexpr double kOrbitGapPx = 15;
constexpr double kOrbitStepRadians = 0.22;
constexpr double kSettledPx = 1;
constexpr double kSettledPxPerSecond = 8;
constexpr int kMaxSettleSteps = 80;
constexpr double kRampPxPerStep = 6;
constexpr int kMinRampSteps = 5;
constexpr int kHoldSteps = 5;
constexpr int kMaxWaitSteps = 20;
constexpr double kCostPerApproachStep = 0.005;
constexpr double kSymmetryOverlap = 0.999;
constexpr std::array kPushAngles = {0.0, -0.6, 0.6, -1.15, 1.15};

std::array<double, 3> push_lengths_px(double error_px) {
  if (error_px > 65) return {30, 65, 100};
  if (error_px > 15) return {12, 30, 55};
  if (error_px > 5) return {2, 6, 12};
  return {0.5, 1.5, 4};
}

// A world that remembers its actions.
struct Trial {
  void step(Vec2 target) {
    actions.push_back(action_towards(target));
    world->step(actions.back());
  }

  void settle_at(Vec2 waypoint) {
    const Vec2 target = kActionBounds.clamp(waypoint);
    for (int i = 0; i < kMaxSettleSteps; ++i) {
      step(target);
      const State state = world->state();
      if (length(state.pusher - target) < kSettledPx &&
          length(state.pusher_velocity) < kSettledPxPerSecond) {
        return;
      }
    }
  }

  std::unique_ptr<World> world;
  std::vector<Action> actions;
};

struct Choice {
  double score = HUGE_VAL;
  std::vector<Action> actions;
};

class ReferencePlanner final : public Planner {
 public:
  ReferencePlanner(const Shape& shape, Rules rules)
      : body_(shape.body),
        rules_(std::move(rules)),
        symmetry_order_(shape.coverage.symmetry_order(kSymmetryOverlap)),
        grown_radius_px_(glyph::radius(body_.rings) + rules_.physics.pusher_radius_px +
                         kContactGapPx) {}

  Controller controller(const Pose& goal, uint64_t seed) const override {
    return [this, goal, random = Random(seed), queue = std::deque<Action>(),
            rounds = 0](const State& state) mutable -> std::optional<Action> {
      if (queue.empty()) {
        if (++rounds > kMaxRounds) return std::nullopt;
        const std::vector<Action> actions = plan_round(state, goal, random);
        queue.assign(actions.begin(), actions.end());
      }
      const Action next = queue.front();
      queue.pop_front();
      return next;
    };
  }

 private:
  double cost(const Pose& pose, const Pose& goal) const {
    const double turn = std::remainder(pose.angle - goal.angle, portable::kTwoPi / symmetry_order_);
    const Vec2 offset = pose.position - goal.position;
    return dot(offset, offset) + 2 * body_.moment / body_.mass * (1 - Rotation::by(turn).cosine);
  }

  double gap_px(const Frame& frame, Vec2 pusher) const {
    return glyph::signed_distance(body_.rings, frame.to_local(pusher)) -
           rules_.physics.pusher_radius_px;
  }

  // Where a ray that comes in towards the centroid first meets the grown outline.
  std::optional<Vec2> cast(const Frame& frame, Vec2 outward) const {
    for (double distance = grown_radius_px_; distance > 0;) {
      const Vec2 point = frame.origin + outward * distance;
      const double room = gap_px(frame, point) - kContactGapPx;
      if (room < 0.01) return point;
      distance -= room;
    }
    return std::nullopt;
  }

  bool is_clear(const Frame& frame, Vec2 from, Vec2 to) const {
    for (double along = 0; along < length(to - from);) {
      const double gap = gap_px(frame, from + normalized(to - from) * along);
      if (gap < 1) return false;
      along += gap;
    }
    return true;
  }

  std::vector<Vec2> route(const Frame& frame, Vec2 from, Vec2 contact) const {
    if (is_clear(frame, from, contact)) return {contact};
    const Vec2 first = normalized(from - frame.origin);
    const Vec2 last = normalized(contact - frame.origin);
    const double sweep = portable::atan2(cross(first, last), dot(first, last));
    const int arcs = std::max(1, static_cast<int>(std::ceil(std::abs(sweep) / kOrbitStepRadians)));
    std::vector<Vec2> waypoints;
    for (int i = 0; i <= arcs; ++i) {
      const Vec2 outward = Rotation::by(sweep * i / arcs).apply(first);
      waypoints.push_back(frame.origin + outward * (grown_radius_px_ + kOrbitGapPx));
    }
    waypoints.push_back(contact);
    return waypoints;
  }

  // Runs `targets` after `approach`, and keeps any prefix that beats `best`.
  void try_targets(const State& from, const std::vector<Action>& approach,
                   const std::vector<Vec2>& targets, const Pose& goal, Choice& best) const {
    Trial trial{make_world(body_, rules_, from), approach};
    for (const Vec2 target : targets) {
      trial.step(target);
      const double score = cost(trial.world->state().glyph, goal) +
                           kCostPerApproachStep * static_cast<double>(approach.size());
      if (score < best.score) best = {score, trial.actions};
    }
  }

  static std::vector<Vec2> push_targets(Vec2 from, Vec2 direction, double length_px) {
    const int steps =
        std::max(kMinRampSteps, static_cast<int>(std::ceil(length_px / kRampPxPerStep)));
    std::vector<Vec2> targets;
    for (int i = 1; i <= steps + kHoldSteps; ++i) {
      targets.push_back(from + direction * (length_px * std::min(i, steps) / steps));
    }
    return targets;
  }

  std::vector<Action> plan_round(const State& state, const Pose& goal, Random& random) const {
    Choice best;
    try_targets(state, {}, std::vector(kMaxWaitSteps, state.pusher), goal, best);

    const Frame frame(state.glyph);
    const std::array lengths = push_lengths_px(std::sqrt(cost(state.glyph, goal)));
    const double phase = random.uniform(0, 1);
    for (int ray = 0; ray < kRays; ++ray) {
      const Vec2 outward = Rotation::by(portable::kTwoPi * (ray + phase) / kRays).apply({1, 0});
      const std::optional<Vec2> contact = cast(frame, outward);
      if (!contact || !kActionBounds.contains(*contact)) continue;

      Trial approach{make_world(body_, rules_, state)};
      for (const Vec2 waypoint : route(frame, state.pusher, *contact)) approach.settle_at(waypoint);
      const State arrived = approach.world->state();
      for (const double angle : kPushAngles) {
        const Vec2 direction = Rotation::by(angle).apply(outward * -1);
        for (const double length_px : lengths) {
          try_targets(arrived, approach.actions, push_targets(*contact, direction, length_px), goal,
                      best);
        }
      }
    }
    return best.actions;
  }

  const glyph::Body& body_;
  Rules rules_;
  int symmetry_order_;
  double grown_radius_px_;
};

}  // namespace

std::unique_ptr<Planner> make_reference_planner(const Shape& shape, const Rules& rules) {
  return std::make_unique<ReferencePlanner>(shape, rules);
}

}  // namespace demoforge::push
