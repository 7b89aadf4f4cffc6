#pragma once

#include "demoforge/learn/shelf/planners.h"

namespace demoforge::learn {

// Our stand-in for CNABU, the baseline in DiVE's paper. It predicts the belief after each candidate
// push, and pushes if that and the best view after it gain more than the best two views would now.
Choice look_ahead(const Mind& mind, const Turn& turn);

}  // namespace demoforge::learn
