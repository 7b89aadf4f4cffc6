#include "demoforge/push/planner.h"

#include "demoforge/push/fast/planner.h"
#include "demoforge/push/reference_planner.h"

namespace demoforge::push {

std::unique_ptr<Planner> make_planner(const std::string& name, const Shape& shape,
                                      const Rules& rules) {
  if (name == "reference") return make_reference_planner(shape, rules);
  return std::make_unique<FastPlanner>(shape, rules);
}

}  // namespace demoforge::push
