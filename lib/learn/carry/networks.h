#pragma once

#include "demoforge/learn/model.h"

// Both answer the query "actions" with [B, 4].
namespace demoforge::learn {

inline constexpr size_t kClockFeatures = 2;

// With `clock` [B, 2] among its inputs, the query "explore" gives [B, 9]: the actions, their
// standard deviations and the state's value. Its loss is PPO's, and needs also `actions`,
// `surprise` (their negative log density when drawn), `advantages` and `returns`.
std::shared_ptr<Network> make_teacher(const std::string& encoder);

// TactSet. Its loss is the squared error from `actions`.
std::shared_ptr<Network> make_student();

}  // namespace demoforge::learn
