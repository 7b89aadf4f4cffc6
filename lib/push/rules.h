#pragma once

#include <optional>

#include "demoforge/core/json_fwd.h"
#include "demoforge/push/world.h"

namespace demoforge::push {

// The keys of a resolved [push] table that a replay needs, as an episode's metadata holds them.
Json rule_settings(const Json& push_table);
// From a resolved [push] table, or from what rule_settings took out of it.
Rules rules_from(const Json& settings);
// How two such settings differ in engine or physics, if they do.
std::optional<std::string> describe_other_world(const Json& settings, const Json& other);
// Throws InputError.
void require_stable_servo(const Physics& physics);

Json default_push_table();
Rules default_rules();

}  // namespace demoforge::push
