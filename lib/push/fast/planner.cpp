#include "demoforge/push/fast/planner.h"

namespace demoforge::push {
namespace {

constexpr int kHorizonSteps = 12;
constexpr size_t kContactDirections = 7;
constexpr size_t kSpeeds = 7;
constexpr size_t kContactSpeedsTried = 3;
constexpr size_t kLocalSpeedsTried = 4;
constexpr double kFieldReachPx = 18;  // beyond the pusher's edge
constexpr double kSameSurfaceCosine = 0.85;
constexpr int kPatienceSteps = 400;

// Unit vectors spread evenly over [-half_width, half_width] radians.
std::vector<Vec2> fan(size_t count, double half_width) {
  std::vector<Vec2> directions;
  for (size_t i = 0; i < count; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(count - 1);
    directions.push_back(Rotation::by(half_width * (2 * share - 1)).apply({1, 0}));
  }
  return directions;
}

void set_lane(PushBlock& block, size_t lane, const Contact& from, Vec2 direction, double aim_px) {
  const Vec2 aim = Rotation{-from.normal.x, -from.normal.y}.apply(direction) * aim_px;
  block.pusher_x[lane] = static_cast<float>(from.position.x);
  block.pusher_y[lane] = static_cast<float>(from.position.y);
  block.aim_x[lane] = static_cast<float>(aim.x);
  block.aim_y[lane] = static_cast<float>(aim.y);
}

void set_lane(PlacementBlock& block, size_t lane, Vec2 offset, Rotation rotation, Rotation error,
              double delay_steps) {
  block.x[lane] = static_cast<float>(offset.x);
  block.y[lane] = static_cast<float>(offset.y);
  block.cosine[lane] = static_cast<float>(rotation.cosine);
  block.sine[lane] = static_cast<float>(rotation.sine);
  block.error_cosine[lane] = static_cast<float>(error.cosine);
  block.error_sine[lane] = static_cast<float>(error.sine);
  block.delay_steps[lane] = static_cast<float>(delay_steps);
}

// Rational stand-ins, since these run for every contact at every step.
double share_left_after(double time_constants) {
  return 1 / (1 + time_constants * (1 + time_constants * (0.5 + time_constants * 0.25)));
}

Rotation turned(Rotation from, double radians) {
  const double tangent = radians / 2 * (1 + radians * radians / 12);
  const Vec2 turn = Vec2{1 - tangent * tangent, 2 * tangent} * (1 / (1 + tangent * tangent));
  const Vec2 sum = from.apply(turn);
  return {sum.x, sum.y};
}

}  // namespace

struct FastPlanner::Situation {
  const State& state;
  Frame frame;
  Vec2 pusher;   // in the glyph's frame
  Vec2 carried;  // the velocity of the glyph's frame at the pusher, in that frame
  Vec2 heading;  // the pusher's velocity within that frame
  double gap_px;
  Pose goal;
  Pose rest;
  Objective objective;
  float value;
  double top_aim_px;
};

FastPlanner::FastPlanner(const Shape& shape, const Rules& rules, const Tuning& tuning)
    : shape_(shape),
      rules_(rules),
      tuning_(tuning),
      coast_seconds_(kSubstepSeconds / (1 - portable::pow(rules.physics.damping, kSubstepSeconds))),
      metric_(shape, rules, tuning),
      field_(shape.body.rings, rules.physics.pusher_radius_px + kFieldReachPx),
      roadmap_(shape.body.rings, field_,
               {.standoff_px = rules.physics.pusher_radius_px + tuning.contact_gap_px,
                .clearance_px =
                    rules.physics.pusher_radius_px + tuning.contact_gap_px * tuning.route_gap_share,
                .between_px = tuning.contact_spacing_px}),
      local_fan_(fan(kBlockLanes, tuning.local_fan_radians)) {
  tabulate_contact_pushes();
}

void FastPlanner::tabulate_contact_pushes() {
  const RolloutSetup at_rest = {.field = field_,
                                .physics = rules_.physics,
                                .glyph_moment = shape_.body.moment,
                                .coast_seconds = coast_seconds_ * tuning_.coast_share,
                                .steps = kHorizonSteps,
                                .glyph = {kArenaCentre}};
  const std::vector<Contact>& contacts = roadmap_.contacts();
  const std::vector<Vec2> directions = fan(kContactDirections, tuning_.contact_fan_radians);
  for (size_t first = 0; first < contacts.size(); first += kBlockLanes) {
    std::vector<PushBlock> pushes;
    double aim_px = tuning_.top_aim_px;
    for (size_t speed = 0; speed < kSpeeds; ++speed, aim_px *= tuning_.aim_ratio) {
      for (const Vec2 direction : directions) {
        PushBlock& block = pushes.emplace_back();
        for (size_t lane = 0; lane < kBlockLanes; ++lane) {
          Contact contact = contacts[std::min(first + lane, contacts.size() - 1)];
          // Start touching: crossing the gap at the speed of a fine push would take the horizon.
          contact.position = contact.position - contact.normal * tuning_.contact_gap_px;
          set_lane(block, lane, contact, direction, aim_px);
        }
      }
    }
    contact_outcomes_.push_back(roll_out(at_rest, pushes));
  }
}

Pose FastPlanner::rest_pose(const State& state) const {
  const double seconds = coast_seconds_ * tuning_.coast_share;
  return {state.glyph.position + state.glyph_velocity * seconds,
          state.glyph.angle + state.glyph_spin * seconds};
}

Action FastPlanner::act(const State& state, const Pose& goal) const {
  Situation now{.state = state, .frame = Frame(state.glyph), .rest = rest_pose(state)};
  now.pusher = now.frame.to_local(state.pusher);
  now.carried =
      now.frame.rotation.undo(state.glyph_velocity) + perpendicular(now.pusher) * state.glyph_spin;
  now.heading = now.frame.rotation.undo(state.pusher_velocity) - now.carried;
  now.gap_px = field_.distance_px(now.pusher) - rules_.physics.pusher_radius_px;
  now.goal = metric_.nearest_goal(goal, now.rest.angle);
  const Pose error = {now.rest.position - now.goal.position, now.rest.angle - now.goal.angle};

  const double allowed = (1 - rules_.success_coverage) * tuning_.hold_share;
  if (length(error.position) < allowed * kArenaPx &&
      1 - shape_.coverage(now.rest, goal) <= allowed) {
    return action_towards(state.pusher + now.frame.rotation.apply(aim_to_keep_clear(now)));
  }
  now.objective = metric_.objective(now.goal, now.rest.angle);
  now.value = value_of(now.objective, error);
  now.top_aim_px =
      std::min(tuning_.top_aim_px,
               tuning_.least_aim_px + tuning_.aim_per_error * metric_.distance_px(error));
  return action_towards(state.pusher + now.frame.rotation.apply(choose_aim(now)));
}

Vec2 FastPlanner::choose_aim(const Situation& now) const {
  const bool near_glyph = now.gap_px < tuning_.push_within_px;
  const Vec2 normal = field_.at(now.pusher).normal();
  Push push = near_glyph ? best_push(now, normal, now.gap_px) : Push{};
  const Routes routes = roadmap_.routes_from(now.pusher, now.frame);
  const Destination destination = best_destination(now, routes);
  if (destination.rate <= push.rate) return push.aim;

  const Contact& contact = roadmap_.contacts()[destination.contact];
  const Vec2 offset = now.pusher - contact.position;
  if (near_glyph && length(offset) < tuning_.contact_spacing_px) {
    // In a notch the nearest surface may not be the one that the contact is for.
    if (dot(normal, contact.normal) < kSameSurfaceCosine) {
      const Push other =
          best_push(now, contact.normal, tuning_.contact_gap_px + dot(offset, contact.normal));
      if (other.rate >= push.rate) push = other;
    }
    if (has_arrived(now, contact, push.rate / destination.rate)) return push.aim;
  }
  return aim_along_route(now, routes, destination.contact);
}

FastPlanner::Push FastPlanner::best_push(const Situation& now, Vec2 normal, double gap_px) const {
  // Each push is judged from touching distance, and the first step closes the gap.
  gap_px = std::max(0.0, gap_px);
  const Contact here = {now.pusher - normal * gap_px, normal};
  std::array<PushBlock, kLocalSpeedsTried> pushes{};
  double aim_px = now.top_aim_px;
  for (PushBlock& block : pushes) {
    for (size_t lane = 0; lane < kBlockLanes; ++lane) {
      set_lane(block, lane, here, local_fan_[lane], aim_px);
    }
    aim_px *= tuning_.local_aim_ratio;
  }
  const State& state = now.state;
  // The servo sheds the pusher's own speed while it does.
  const double kept = 1 / (1 + gap_px * tuning_.shedding_per_px);
  const std::vector<OutcomeBlock> outcomes =
      roll_out({.field = field_,
                .physics = rules_.physics,
                .glyph_moment = shape_.body.moment,
                .coast_seconds = coast_seconds_ * tuning_.coast_share,
                .steps = kHorizonSteps,
                .glyph = state.glyph,
                .pusher_velocity = now.carried + now.heading * kept,
                .glyph_velocity = now.frame.rotation.undo(state.glyph_velocity),
                .glyph_spin = state.glyph_spin},
               pushes);

  PlacementBlock placement{};
  const Rotation error = Rotation::by(state.glyph.angle - now.goal.angle);
  for (size_t lane = 0; lane < kBlockLanes; ++lane) {
    set_lane(placement, lane, state.glyph.position - now.goal.position, now.frame.rotation, error,
             tuning_.overhead_steps + gap_px * tuning_.gap_steps_per_px);
  }
  // With nothing to gain, closing in at least shows the next step another view.
  Push best = {.aim = normal * -(tuning_.least_aim_px + gap_px * tuning_.closing_gain)};
  for (size_t speed = 0; speed < pushes.size(); ++speed) {
    const Block rates = rate_of_progress(now.objective, now.value, placement,
                                         {&outcomes[speed], pushes.size(), 1, kHorizonSteps});
    const size_t lane = std::ranges::max_element(rates) - rates.begin();
    if (rates[lane] <= best.rate) continue;
    const Vec2 push = {pushes[speed].aim_x[lane], pushes[speed].aim_y[lane]};
    best = {rates[lane],
            cap_length(push - normal * (gap_px * tuning_.closing_gain), tuning_.travel_aim_px)};
  }
  return best;
}

FastPlanner::Destination FastPlanner::best_destination(const Situation& now,
                                                       const Routes& routes) const {
  const State& state = now.state;
  const std::vector<Contact>& contacts = roadmap_.contacts();

  size_t fastest = 0;
  for (double aim_px = tuning_.top_aim_px * tuning_.aim_ratio;
       aim_px >= now.top_aim_px && fastest + kContactSpeedsTried < kSpeeds;
       aim_px *= tuning_.aim_ratio) {
    ++fastest;
  }

  const double px_per_step =
      rules_.physics.max_speed_px_s * tuning_.travel_speed_share / kControlHz;
  const double coast_steps = coast_seconds_ * kControlHz;
  const Vec2 coast = now.frame.rotation.undo(now.rest.position - state.glyph.position);
  const double coast_turn = now.rest.angle - state.glyph.angle;
  const Rotation rest_error = Rotation::by(now.rest.angle - now.goal.angle);

  Destination best;
  for (size_t first = 0; first < contacts.size(); first += kBlockLanes) {
    PlacementBlock placement{};
    const size_t lanes = std::min(kBlockLanes, contacts.size() - first);
    for (size_t lane = 0; lane < lanes; ++lane) {
      const Vec2 position = contacts[first + lane].position;
      const double route_px = routes.length_px[first + lane];
      const double coasted = 1 - share_left_after(route_px / px_per_step / coast_steps);
      const Vec2 drift = (coast + perpendicular(position) * coast_turn) * coasted;
      const Vec2 towards = normalized(position - now.pusher);
      const double chase_px = tuning_.chase_share * dot(drift, towards) -
                              tuning_.momentum_seconds * dot(now.heading, towards);
      const double steps = std::max(0.0, route_px + chase_px) / px_per_step;
      set_lane(placement, lane, now.rest.position - now.goal.position,
               turned(now.frame.rotation, coast_turn * coasted), rest_error,
               steps + tuning_.switch_steps + tuning_.overhead_steps);
    }
    const Block rates = rate_of_progress(
        now.objective, now.value, placement,
        {&contact_outcomes_[first / kBlockLanes][fastest * kContactDirections],
         kSpeeds * kContactDirections, kContactSpeedsTried * kContactDirections, kHorizonSteps});
    for (size_t lane = 0; lane < lanes; ++lane) {
      if (rates[lane] <= best.rate || routes.length_px[first + lane] >= Routes::kUnreachable)
        continue;
      best = {rates[lane], static_cast<int>(first + lane)};
    }
  }
  return best;
}

Vec2 FastPlanner::aim_along_route(const Situation& now, const Routes& routes, int contact) const {
  int waypoint = contact;
  while (routes.previous[waypoint] != Routes::kDirect &&
         routes.length_px[routes.previous[waypoint]] > tuning_.skip_waypoint_px) {
    waypoint = routes.previous[waypoint];
  }
  const Vec2 direction = normalized(roadmap_.contacts()[waypoint].position - now.pusher);
  const Vec2 aim = direction * std::min(tuning_.arrival_gain * routes.length_px[contact],
                                        tuning_.cruise_aim_px) -
                   now.heading * tuning_.braking_seconds;
  const double share = now.gap_px < kFieldReachPx - 1 ? tuning_.carry_near : tuning_.carry_far;
  return cap_length(aim + now.carried * (share / rules_.physics.servo_position_gain),
                    tuning_.travel_aim_px);
}

// The less of the contact's promise that a push from here keeps, the nearer the pusher must be.
bool FastPlanner::has_arrived(const Situation& now, const Contact& contact,
                              double share_kept) const {
  const Vec2 offset = now.pusher - contact.position;
  const double aside_px =
      std::abs(cross(contact.normal, offset + now.heading * tuning_.settling_seconds));
  // A push that has begun may drift aside as it closes the gap.
  const double closed_px = std::max(0.0, -dot(offset, contact.normal));
  return aside_px < tuning_.arrived_px + tuning_.arrived_spare_px * share_kept +
                        tuning_.drift_per_px * closed_px;
}

Vec2 FastPlanner::aim_to_keep_clear(const Situation& now) const {
  return field_.at(now.pusher).normal() * (2 * std::max(0.0, tuning_.hold_gap_px - now.gap_px));
}

Controller FastPlanner::controller(const Pose& goal, uint64_t /*seed*/) const {
  return [this, goal, record_px = HUGE_VAL,
          waited = 0](const State& state) mutable -> std::optional<Action> {
    const Pose nearest = metric_.nearest_goal(goal, state.glyph.angle);
    const double error_px = metric_.distance_px(
        {state.glyph.position - nearest.position, state.glyph.angle - nearest.angle});
    if (error_px < 0.9 * record_px) {
      record_px = error_px;
      waited = 0;
    }
    if (++waited > kPatienceSteps) return std::nullopt;
    return act(state, goal);
  };
}

}  // namespace demoforge::push
