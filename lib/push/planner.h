#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "demoforge/push/start.h"

namespace demoforge::push {

// Chooses one episode's actions, a step at a time. Empty once it has given up.
using Controller = std::function<std::optional<Action>(const State&)>;

// What a planning method prepares for one glyph. Any thread may use it.
class Planner {
 public:
  virtual ~Planner() = default;
  // The controller refers to this planner.
  virtual Controller controller(const Pose& goal, uint64_t seed) const = 0;
};

// `name` is "fast" or "reference". The planner refers to `shape`.
std::unique_ptr<Planner> make_planner(const std::string& name, const Shape& shape,
                                      const Rules& rules);

}  // namespace demoforge::push
