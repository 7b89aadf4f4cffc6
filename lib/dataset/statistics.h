#pragma once

#include "demoforge/dataset/release.h"

namespace demoforge::dataset {

// {count, mean, min, p50, p90, p95, p99, max}, by nearest rank. Only the count if there is none.
Json summarize_values(std::vector<double> values);

// The manifest's account of a release, with its size and the spread of its episodes' lengths.
Json describe_release(const Release& release, const std::vector<Row>& rows);

}  // namespace demoforge::dataset
