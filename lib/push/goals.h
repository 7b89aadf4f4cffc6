#pragma once

#include "demoforge/core/json_fwd.h"
#include "demoforge/push/start.h"

namespace demoforge::push {

struct Goal {
  GoalChoice choice;
  std::string name;  // its identity in keys and seeds
};

// Those that a resolved [push] table asks for. Throws InputError.
std::vector<Goal> goals_of(const Json& table);

}  // namespace demoforge::push
