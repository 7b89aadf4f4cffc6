#pragma once

#include "demoforge/dataset/task.h"

namespace demoforge::shelf {

std::shared_ptr<const dataset::Task> make_task();

}  // namespace demoforge::shelf
