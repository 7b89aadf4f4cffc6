#pragma once

#include <deque>

#include "demoforge/carry/referee.h"
#include "demoforge/core/json.h"

namespace demoforge::learn {

// Adds a sphere once the last 64 episodes have met six criteria after three iterations in a row.
class Curriculum {
 public:
  explicit Curriculum(int spheres) : spheres_(spheres) {}

  int spheres() const { return spheres_; }
  // Episodes with fewer spheres than the stage has do not count.
  void add(int spheres, const carry::Score& score);
  void end_iteration();

  // The stage, and how the last episodes went, if there are any.
  Json status() const;

 private:
  carry::Score total() const;
  bool criteria_hold() const;

  int spheres_;
  int streak_ = 0;
  std::deque<carry::Score> window_;
};

}  // namespace demoforge::learn
