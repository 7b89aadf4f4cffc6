#pragma once

namespace demoforge::push {

// The fast planner's constants, found by benchmarks/tune_planner.cpp. A change here changes every
// episode, so it needs a new generator version.
struct Tuning {
  // Geometry, as gaps between the pusher's edge and the glyph.
  double contact_gap_px = 5;
  double route_gap_share = 0.4;  // of the contact gap
  double push_within_px = 10;
  double hold_gap_px = 3;
  double arrived_px = 1.2;
  double arrived_spare_px = 4;
  double drift_per_px = 1.5;
  double settling_seconds = 0.03;
  double braking_seconds = 0.06;
  double cruise_aim_px = 70;
  double closing_gain = 2;
  double shedding_per_px = 0.5;
  double gap_steps_per_px = 0.1;
  double local_aim_ratio = 0.5;
  double carry_near = 1.2;
  double carry_far = 0.8;
  double contact_spacing_px = 14;

  // Pushes. The aim is the distance from the pusher to its target.
  double top_aim_px = 32;
  double aim_ratio = 0.5;  // from one speed to the next slower
  double aim_per_error = 0.8;
  double least_aim_px = 2;
  double contact_fan_radians = 0.9;
  double local_fan_radians = 1.3;

  // Travel.
  double travel_aim_px = 42;
  double arrival_gain = 2.6;
  double skip_waypoint_px = 6;
  double momentum_seconds = 0.03;
  double travel_speed_share = 0.85;  // of the top speed
  double chase_share = 0.7;          // of the glyph's own motion, which the pusher must make up

  // Scoring.
  double overhead_steps = 10;
  double switch_steps = 2;
  double coast_share = 1;
  double turn_weight = 1;
  double half_turn_weight = 0.7;
  double outline_share = 0.5;  // how far errors are weighed by the area that they uncover
  double floor_share = 0.5;    // of the error that success allows
  double distance_share = 0.02;
  double wall_gap_px = 10;
  double wall_weight = 4;
  double hold_share = 0.8;  // of the uncovered area that success allows
};

}  // namespace demoforge::push
