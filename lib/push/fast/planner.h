#pragma once

#include "demoforge/push/fast/kernel.h"
#include "demoforge/push/fast/objective.h"
#include "demoforge/push/fast/roadmap.h"
#include "demoforge/push/fast/tuning.h"
#include "demoforge/push/planner.h"

namespace demoforge::push {

// Contact-sampling MPC that plans afresh at every step, so it can label any state.
//
// Seen from the glyph, a push from a given contact always does the same thing. Those pushes are
// rolled out once, and each step only scores them. Pushes from where the pusher is now depend on
// the velocities, and are rolled out every step.
class FastPlanner final : public Planner {
 public:
  // Refers to `shape`.
  FastPlanner(const Shape& shape, const Rules& rules, const Tuning& tuning = {});
  FastPlanner(const FastPlanner&) = delete;
  FastPlanner& operator=(const FastPlanner&) = delete;

  Action act(const State& state, const Pose& goal) const;

  // Gives up when the error has not fallen for a long time.
  Controller controller(const Pose& goal, uint64_t seed) const override;

 private:
  struct Situation;
  struct Destination {
    float rate = 0;
    int contact = 0;
  };
  struct Push {
    float rate = 0;  // of progress, per step
    Vec2 aim;        // from the pusher to its target, in the glyph's frame
  };

  void tabulate_contact_pushes();
  Pose rest_pose(const State& state) const;
  Vec2 choose_aim(const Situation& now) const;
  Push best_push(const Situation& now, Vec2 normal, double gap_px) const;
  Destination best_destination(const Situation& now, const Routes& routes) const;
  bool has_arrived(const Situation& now, const Contact& contact, double share_kept) const;
  Vec2 aim_along_route(const Situation& now, const Routes& routes, int contact) const;
  Vec2 aim_to_keep_clear(const Situation& now) const;

  const Shape& shape_;
  Rules rules_;
  Tuning tuning_;
  double coast_seconds_;
  ErrorMetric metric_;
  SurfaceField field_;
  Roadmap roadmap_;
  std::vector<Vec2> local_fan_;
  // For each block of contacts, the outcomes by step, then speed, then direction.
  std::vector<std::vector<OutcomeBlock>> contact_outcomes_;
};

}  // namespace demoforge::push
