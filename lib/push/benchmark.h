#pragma once

#include "demoforge/dataset/pipeline.h"

namespace demoforge::push {

struct BenchmarkOptions {
  int workers;                // for the run that shows scaling
  size_t reference_episodes;  // planned by both planners, from the same starts
};

// Times a pipeline by stage, its audit, and the floor that the engine sets for those same episodes.
// docs/performance.md explains the figures.
Json run_benchmark(const dataset::Pipeline& pipeline, const BenchmarkOptions& options);

}  // namespace demoforge::push
