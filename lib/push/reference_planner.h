#pragma once

#include "demoforge/push/planner.h"

namespace demoforge::push {

// The method of Push Any Letter (Lixin Xu, 2026): try pushes in copies of the real world, then
// carry out the best one open-loop. It is the baseline for the fast planner.
std::unique_ptr<Planner> make_reference_planner(const Shape& shape, const Rules& rules);

}  // namespace demoforge::push
