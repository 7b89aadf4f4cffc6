#include "demoforge/core/random.h"

#include <cmath>
#include <numbers>
#include <string>

#include "demoforge/core/sha256.h"

namespace demoforge {

uint64_t derive_seed(std::string_view identity) {
  return std::stoull(sha256(identity).substr(0, 16), nullptr, 16);
}

uint64_t Random::next() {
  uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
  mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
  return mixed ^ (mixed >> 31);
}

double Random::uniform(double low, double high) {
  return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
}

// By Box and Muller.
float Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform(0, 1)));
  return static_cast<float>(radius * std::cos(uniform(0, 2 * std::numbers::pi)));
}

}  // namespace demoforge
