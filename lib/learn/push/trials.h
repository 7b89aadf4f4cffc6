#pragma once

#include "demoforge/learn/push/design.h"
#include "demoforge/push/glyph_set.h"

// Evaluation tasks. Here each is called a trial, since a task is also a kind of dataset.
namespace demoforge::learn {

struct Trial {
  std::string body_path;
  std::shared_ptr<const push::Shape> shape;
  push::Start start;

  // Depends on the trial alone, so a subset scores as it does within the whole.
  uint64_t seed() const;
};

struct Trials {
  std::vector<Trial> list;
  dataset::Assets bodies;
  std::string origin;  // "fixed", "file" or "seed N"

  // As in schemas/push-tasks.schema.json. Throws InputError unless they are of one font.
  void save(const fs::path& path) const;
  // Of that file.
  std::string sha256() const;
};

// `settings` follow schemas/push-eval.schema.json; `setup` and `bodies` are a run's. Throws
// InputError.
Trials choose_trials(const Json& settings, const Design& design, const Json& setup,
                     const dataset::Assets& bodies, int workers);

}  // namespace demoforge::learn
