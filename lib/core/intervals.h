#pragma once

#include <array>
#include <span>

// 95% confidence intervals.
namespace demoforge {

// Of a success rate.
std::array<double, 2> wilson_interval(size_t successes, size_t trials);

// Of the mean, from the percentiles of seeded resamples. Give it differences for a paired one.
std::array<double, 2> bootstrap_interval(std::span<const double> values);

double mean_of(std::span<const double> values);

}  // namespace demoforge
