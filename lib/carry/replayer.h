#pragma once

#include "demoforge/dataset/task.h"

namespace demoforge::carry {

// Throws InputError for options that only pushing has.
std::unique_ptr<dataset::Replayer> make_replayer(dataset::ReplayContext context);

}  // namespace demoforge::carry
