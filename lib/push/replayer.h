#pragma once

#include "demoforge/dataset/task.h"

namespace demoforge::push {

// Throws InputError for an unknown engine or a bad font.
std::unique_ptr<dataset::Replayer> make_replayer(dataset::ReplayContext context);

}  // namespace demoforge::push
