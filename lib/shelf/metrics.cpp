#include "demoforge/shelf/metrics.h"

namespace demoforge::shelf {

double occupancy_iou(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  int both = 0;
  int either = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    both += a[i] != 0 && b[i] != 0 ? 1 : 0;
    either += a[i] != 0 || b[i] != 0 ? 1 : 0;
  }
  return either == 0 ? 1 : static_cast<double>(both) / either;
}

double semantic_miou(std::span<const uint8_t> believed, std::span<const uint8_t> truth) {
  std::array<int, kKnownClasses> both{};
  std::array<int, kKnownClasses> either{};
  for (size_t i = 0; i < believed.size(); ++i) {
    if (truth[i] >= kKnownClasses) continue;
    ++either[truth[i]];
    ++(believed[i] == truth[i] ? both : either).at(believed[i]);
  }
  double sum = 0;
  int present = 0;
  for (size_t kind = 1; kind < kKnownClasses; ++kind) {
    if (either[kind] == 0) continue;
    sum += static_cast<double>(both[kind]) / either[kind];
    ++present;
  }
  return present == 0 ? 1 : sum / present;
}

}  // namespace demoforge::shelf
