#pragma once

namespace demoforge::push {

// The fast planner's constants, found by benchmarks/tune_planner.cpp. A change here changes every
// episode, so it needs a new generator version.
struct Tuning {
  // Gaps between the pusher's edge and the glyph.
  double contact_gap_px = 3.1;       // at a contact
  double route_gap_share = 0.221;    // on a route, as a share of that
  double push_within_px = 6.94;      // a push may start from this near
  double hold_gap_px = 2.46;         // kept while the glyph coasts home
  double contact_spacing_px = 11.2;  // along the outline

  // Pushes. The aim is the distance from the pusher to its target.
  double top_aim_px = 47.6;
  double least_aim_px = 2.98;
  double aim_per_error = 2.52;         // added to the least, for each pixel of error
  double aim_ratio = 0.369;            // from one speed to the next slower, at a contact
  double local_aim_ratio = 0.649;      // and from where the pusher is
  double contact_fan_radians = 0.705;  // to either side of the normal
  double local_fan_radians = 1.2;
  double closing_gain = 1.35;      // added aim, for each pixel of gap
  double shedding_per_px = 0.489;  // how fast the pusher loses its own speed over a gap

  // Travel.
  double travel_aim_px = 44.1;  // the longest aim
  double cruise_aim_px = 73.2;  // before braking and that cap
  double arrival_gain = 3.21;   // aim for each pixel of route that is left
  double braking_seconds = 0.0592;
  double carry_near = 1.27;  // how much of the glyph's motion the pusher follows
  double carry_far = 0.797;
  double skip_waypoint_px = 4.37;

  // Arrival: how far beside a contact the pusher may be when it starts to push.
  double arrived_px = 1.44;
  double arrived_spare_px = 3.39;    // more, if a push from there is as good
  double drift_per_px = 1.36;        // more, once the push has begun
  double settling_seconds = 0.0212;  // how far ahead its position is judged

  // The time that a push is thought to cost.
  double overhead_steps = 21.3;  // any push
  double switch_steps = 1.53;    // a change of contact
  double gap_steps_per_px = 0.0787;
  double travel_speed_share = 0.556;  // of the top speed
  double momentum_seconds = 0.0604;   // the head start that the pusher's velocity gives
  double chase_share = 0.544;         // of the glyph's own motion, which the pusher must make up

  // What a pose is worth.
  double coast_share = 0.662;  // of a free glyph's coasting, which is counted on
  double turn_weight = 2.02;
  double half_turn_weight = 1.02;
  double outline_share = 0.341;  // how far errors are weighed by the area that they uncover
  double floor_share = 0.344;    // of the error that success allows
  double distance_share = 0.0128;
  double wall_gap_px = 8.5;  // room beside the pusher, between glyph and wall
  double wall_weight = 4.49;
  double hold_share = 0.964;  // of the uncovered area that success allows
};

}  // namespace demoforge::push
