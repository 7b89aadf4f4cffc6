#pragma once

#include "demoforge/learn/jobs.h"

namespace demoforge::learn {

struct AblationSize {
  int seeds;        // for PFDS and HCDS, each with and without shuffled slots
  int other_seeds;  // for the other encoders
  int trials;       // in MuJoCo, for each teacher
};

// Trains teachers that differ from the recipe's only in encoder, shuffling and seed, each as a run
// in the folder, and compares them in its report.html. Resumes.
Evaluation compare_encoders(const Recipe& recipe, const AblationSize& size, const fs::path& folder,
                            const Workplace& workplace);

}  // namespace demoforge::learn
