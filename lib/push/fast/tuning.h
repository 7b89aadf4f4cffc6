#pragma once

namespace demoforge::push {

// The fast planner's constants, found by benchmarks/tune_planner.cpp. A change here changes every
// episode, so it needs a new generator version.
struct Tuning {
  // Geometry, as gaps between the pusher's edge and the glyph.
  double contact_gap_px = 2.51;
  double route_gap_share = 0.283;  // of the contact gap
  double push_within_px = 7.89;
  double hold_gap_px = 2.73;
  double arrived_px = 1.43;
  double arrived_spare_px = 3.9;
  double drift_per_px = 1.46;
  double settling_seconds = 0.0302;
  double braking_seconds = 0.0545;
  double cruise_aim_px = 68.9;
  double closing_gain = 1.46;
  double shedding_per_px = 0.479;
  double gap_steps_per_px = 0.0845;
  double local_aim_ratio = 0.682;
  double carry_near = 1.27;
  double carry_far = 0.948;
  double contact_spacing_px = 6.54;

  // Pushes. The aim is the distance from the pusher to its target.
  double top_aim_px = 48.1;
  double aim_ratio = 0.372;  // from one speed to the next slower
  double aim_per_error = 2.12;
  double least_aim_px = 2.81;
  double contact_fan_radians = 0.732;
  double local_fan_radians = 1.15;

  // Travel.
  double travel_aim_px = 45.1;
  double arrival_gain = 3.2;
  double skip_waypoint_px = 5;
  double momentum_seconds = 0.0458;
  double travel_speed_share = 0.479;  // of the top speed
  double chase_share = 0.67;          // of the glyph's own motion, which the pusher must make up

  // Scoring.
  double overhead_steps = 17.3;
  double switch_steps = 1.49;
  double coast_share = 0.661;
  double turn_weight = 2.09;
  double half_turn_weight = 0.853;
  double outline_share = 0.392;  // how far errors are weighed by the area that they uncover
  double floor_share = 0.366;    // of the error that success allows
  double distance_share = 0.0139;
  double wall_gap_px = 8.12;
  double wall_weight = 4.41;
  double hold_share = 0.953;  // of the uncovered area that success allows
};

}  // namespace demoforge::push
