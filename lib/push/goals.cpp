#include "demoforge/push/goals.h"

#include "demoforge/core/error.h"
#include "demoforge/core/json.h"

namespace demoforge::push {

std::vector<Goal> goals_of(const Json& table) {
  const Json& angles = table["goal_angles"];
  const bool anywhere = table["goal_position"] == "anywhere";
  const bool random = table["goal_rotation"] == "random";
  if (random && angles.is_array()) {
    throw InputError("push.goal_angles: expected a count, since goal_rotation is random");
  }
  const size_t count = angles.is_array() ? angles.size() : angles.get<size_t>();
  std::map<double, Goal> goals;
  for (size_t i = 0; i < count; ++i) {
    const double given = angles.is_array()
                             ? angles[i].get<double>()
                             : 360.0 * static_cast<double>(i) / static_cast<double>(count);
    const double degrees = given - 360 * std::floor(given / 360);
    Goal goal = {{.anywhere = anywhere}, fmt::format("random angle {}", i)};
    if (!random) goal = {{degrees, anywhere}, fmt::format("{} degrees", degrees)};
    if (anywhere) goal.name += ", anywhere";
    if (!goals.emplace(degrees, goal).second) {
      throw InputError("push.goal_angles: {} degrees is given twice", degrees);
    }
  }
  std::vector<Goal> ordered;
  for (const auto& goal : goals) ordered.push_back(goal.second);
  return ordered;
}

}  // namespace demoforge::push
