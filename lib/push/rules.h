#pragma once

#include "demoforge/core/json_fwd.h"
#include "demoforge/push/world.h"

namespace demoforge::push {

// The keys of a resolved [push] table that a replay needs, as an episode's metadata holds them.
Json rule_settings(const Json& push_table);
// From a resolved [push] table, or from what rule_settings took out of it.
Rules rules_from(const Json& settings);
// Throws InputError.
void require_stable_servo(const Physics& physics);

Json default_push_table();
Rules default_rules();

}  // namespace demoforge::push
