#pragma once

#include <span>

#include "demoforge/shelf/object.h"

namespace demoforge::shelf {

// Intersection over union of the voxels that are not 0; 1 if neither has any.
double occupancy_iou(std::span<const uint8_t> a, std::span<const uint8_t> b);

// Seen from above: the mean IoU of the known classes that either map holds. Columns under unseen
// objects are left out.
double semantic_miou(std::span<const uint8_t> believed, std::span<const uint8_t> truth);

}  // namespace demoforge::shelf
