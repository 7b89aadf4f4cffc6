#pragma once

#include "demoforge/core/json_fwd.h"

namespace demoforge::shelf {

// Times the visibility of all cameras beside the oracle, on a scene of each tier, and counts the
// voxels at which they differ.
Json compare_with_oracle(int voxel_mm, uint64_t seed);

}  // namespace demoforge::shelf
