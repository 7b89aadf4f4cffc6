#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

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
  // In [0, count).
  size_t below(size_t count) { return next() % count; }
  // Its last bits depend on the processor, so nothing that must reproduce may use it.
  float normal();

  template <class Items>
  void shuffle(Items&& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace demoforge
