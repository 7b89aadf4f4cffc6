#include "demoforge/core/intervals.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "demoforge/core/random.h"

namespace demoforge {

std::array<double, 2> wilson_interval(size_t successes, size_t trials) {
  constexpr double kZ = 1.959964;
  const auto count = static_cast<double>(trials);
  const auto wins = static_cast<double>(successes);
  const double middle = wins + kZ * kZ / 2;
  const double reach = kZ * std::sqrt(wins * (count - wins) / count + kZ * kZ / 4);
  return {std::max(0.0, (middle - reach) / (count + kZ * kZ)),
          std::min(1.0, (middle + reach) / (count + kZ * kZ))};
}

std::array<double, 2> bootstrap_interval(std::span<const double> values) {
  constexpr size_t kResamples = 4000;
  Random random(0);
  std::vector<double> means(kResamples);
  for (double& mean : means) {
    for (size_t i = 0; i < values.size(); ++i) mean += values[random.below(values.size())];
    mean /= static_cast<double>(values.size());
  }
  std::ranges::sort(means);
  return {means[kResamples / 40], means[kResamples - 1 - kResamples / 40]};
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace demoforge
