#pragma once

#include "demoforge/learn/jobs.h"
#include "demoforge/learn/trainer.h"

namespace demoforge::learn {

// PPO through the curriculum on the reduced model, and then in MuJoCo.
void train_teacher(Model& teacher, RunWriter& run, const Workplace& workplace);

}  // namespace demoforge::learn
