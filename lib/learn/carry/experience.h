#pragma once

#include "demoforge/carry/fleet.h"
#include "demoforge/learn/carry/curriculum.h"
#include "demoforge/learn/carry/inputs.h"
#include "demoforge/learn/carry/networks.h"

namespace demoforge::learn {

// One robot's step, as PPO needs it.
struct Transition {
  TeacherView view;
  std::array<float, kClockFeatures> clock;
  carry::Action action;
  float surprise;  // the action's negative log density, less a constant
  float value;
  float reward;
  bool dropped;
  bool timed_out;
  float advantage;
};

// Generalised advantage estimation. The steps are in order of time, then of robot, and the last
// row gives only its values.
void estimate_advantages(std::span<Transition> steps, size_t robots);

struct ExplorerSettings {
  bool shuffles_slots;
  // Training adds costs to the task's reward. A discount of 0.99 looks two seconds ahead, but a
  // group that has spread stays spread; and the reduced model cannot tip over.
  double spread_cost;
  double haste_cost;
  // Turning spreads the spheres. The reward's yaw term is steepest at no error, so it would never
  // let a teacher turn a little less for that; this squared error takes its place.
  double turn_cost;
  double lag_cost;  // the reward's speed term is flat for large errors
};

// Plays a teacher, with its exploring noise, on a fleet.
class Explorer {
 public:
  // Refers to `curriculum`, which it tells of each episode that ends.
  Explorer(std::unique_ptr<carry::Fleet> fleet, size_t robots, Curriculum& curriculum,
           const ExplorerSettings& settings, Random& random);

  // `horizon` steps of each robot, with their advantages.
  std::vector<Transition> collect(const Model& teacher, size_t horizon, Random& random);

  static Batch batch_of(std::span<const Transition* const> steps);

 private:
  void restart(size_t robot, Random& random);
  std::vector<carry::Action> choose(const Model& teacher, std::span<Transition> row,
                                    Random& random);

  std::unique_ptr<carry::Fleet> fleet_;
  Curriculum& curriculum_;
  ExplorerSettings settings_;
  std::vector<TeacherView> views_;
};

}  // namespace demoforge::learn
