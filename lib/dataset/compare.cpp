#include "demoforge/dataset/compare.h"

#include <fmt/format.h>

#include <cmath>

#include "demoforge/core/text.h"

namespace demoforge::dataset {
namespace {

template <class T>
double largest_difference(const Array& a, const Array& b) {
  const std::span<const T> first = a.values<T>();
  const std::span<const T> second = b.values<T>();
  double largest = 0;
  for (size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    const double difference = std::abs(static_cast<double>(first[i]) - second[i]);
    if (std::isfinite(difference)) largest = std::max(largest, difference);
  }
  return largest;
}

double largest_difference(const Array& a, const Array& b) {
  if (a.layout.dtype == Dtype::kFloat32) return largest_difference<float>(a, b);
  if (a.layout.dtype == Dtype::kFloat64) return largest_difference<double>(a, b);
  return largest_difference<uint8_t>(a, b);
}

}  // namespace

void compare_episodes(const Episode& stored, const Episode& replayed, Replay& replay) {
  replay.max_state_error = 0;
  for (const auto& [name, array] : replayed.arrays) {
    const Array& claimed = stored.arrays.at(name);
    if (claimed.bytes == array.bytes) continue;
    const auto offset = std::ranges::mismatch(array.bytes, claimed.bytes).in1 - array.bytes.begin();
    const double error = largest_difference(array, claimed);
    replay.max_state_error = std::max(*replay.max_state_error, error);
    replay.failed.push_back({name,
                             claimed.layout == array.layout
                                 ? fmt::format("differs from the replay by up to {:.3g}", error)
                                 : "the replay gives " + array.layout.to_string(),
                             offset / (array.bytes.size() / array.layout.shape.front())});
  }
  const std::vector<std::string> changes = describe_changes(stored.metadata, replayed.metadata);
  if (!changes.empty()) {
    replay.failed.push_back({"metadata", "differs from the replay's: " + join(changes)});
  }
}

}  // namespace demoforge::dataset
