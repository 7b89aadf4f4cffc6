#pragma once

#include "demoforge/core/error.h"
#include "demoforge/dataset/generator.h"

namespace demoforge::dataset {

// Some slots ran out of attempts, and the pipeline allows no gaps. The other episodes are kept.
class ExhaustedSlots : public Error {
 public:
  explicit ExhaustedSlots(Json gaps);
  const Json& gaps() const { return gaps_; }

 private:
  Json gaps_;
};

struct Generated {
  Json manifest;
  uint64_t new_episodes;  // the others were already in the folder
};

// Makes a release, or resumes or extends the one in the folder. Throws InputError, with nothing
// changed, if that would alter an episode that is already there.
Generated generate(const Generator& generator, const fs::path& folder, const Execution& execution);

}  // namespace demoforge::dataset
