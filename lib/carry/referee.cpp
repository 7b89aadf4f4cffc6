#include "demoforge/carry/referee.h"

namespace demoforge::carry {
namespace {

constexpr double kNearEdge = 0.03;

double closeness(double error) {
  return portable::exp(-error / 0.25);
}

}  // namespace

double yaw_reward(double yaw_error) {
  return 0.5 * closeness(yaw_error);
}

bool Score::tracked_commands() const {
  return mean(speed_error_sum) <= 0.2 && mean(yaw_error_sum) <= 0.15;
}

bool Score::strict() const {
  return survived() && overflow_steps == 0 && mean(near_edge_steps) <= 0.05 && tracked_commands();
}

Observation Referee::observe() const {
  return {{motion_.posture, scenario_.command(score_.steps), previous_action_},
          spheres(),
          motion_.contacts};
}

double Referee::margin() const {
  float farthest = 0;
  for (const Sphere& sphere : spheres()) {
    farthest = std::max({farthest, std::abs(sphere.x), std::abs(sphere.y)});
  }
  return kPlateHalfSide - farthest;
}

void Referee::advance(Action action, const Motion& motion) {
  motion_ = motion;
  const Posture& posture = motion.posture;
  const Command command = scenario_.command(score_.steps);
  speed_error_ = std::abs(posture.speed - command.speed);
  yaw_error_ = std::abs(posture.yaw_rate - command.yaw_rate);
  const double room = margin();
  const int near_edge = room < kNearEdge ? 1 : 0;

  ++score_.steps;
  score_.dropped = motion.dropped || motion.diverged;
  score_.margin_sum += room;
  score_.near_edge_steps += near_edge;
  score_.overflow_steps += room < 0 ? 1 : 0;
  score_.speed_error_sum += speed_error_;
  score_.yaw_error_sum += yaw_error_;

  double sphere_speed = 0;
  for (const Sphere& sphere : spheres()) sphere_speed += length({sphere.vx, sphere.vy});
  double jerk = 0;
  for (size_t i = 0; i < action.size(); ++i) {
    jerk += (action[i] - previous_action_[i]) * (action[i] - previous_action_[i]);
  }
  const Vec2 tilt_rate = {posture.roll_rate, posture.pitch_rate};
  reward_ = kStepSeconds * (1 + closeness(speed_error_) + yaw_reward(yaw_error_) + room / 0.09 -
                            near_edge - 2 * sphere_speed / scenario_.spheres() - 0.5 * jerk -
                            0.05 * dot(tilt_rate, tilt_rate)) -
            (score_.dropped ? 1 : 0);
  previous_action_ = action;
}

}  // namespace demoforge::carry
