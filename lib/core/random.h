#pragma once

#include <cstdint>
#include <string_view>

namespace demoforge {

// A seed that depends on the text alone.
uint64_t derive_seed(std::string_view identity);

// SplitMix64. The standard distributions are not used because they differ between libraries.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next();
  // In [low, high).
  double uniform(double low, double high);

 private:
  uint64_t state_;
};

}  // namespace demoforge
