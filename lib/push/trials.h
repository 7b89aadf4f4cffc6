#pragma once

#include "demoforge/push/glyph_set.h"
#include "demoforge/push/start.h"

// Evaluation tasks. Here each is called a trial, since a task is also a kind of dataset.
namespace demoforge::push {

struct Trial {
  std::string body_path;
  std::shared_ptr<const Shape> shape;
  Start start;

  // Depends on the trial alone, so a subset scores as it does within the whole.
  uint64_t seed() const;
};

struct Trials {
  std::vector<Trial> list;
  dataset::Assets bodies;
  std::string origin;  // "fixed", "file", "release" or "seed N"

  // As in schemas/push-tasks.schema.json. Throws InputError unless they are of one font.
  void save(const fs::path& path) const;
  // Of that file.
  std::string sha256() const;
};

// What a policy can be tried on.
struct Repertoire {
  Json rules;                                // as in metadata
  std::optional<std::u32string> characters;  // those that it knows by name; any if it sees shapes
  dataset::Assets bodies;                    // that it trained on

  // Throws InputError if it cannot push the character.
  void require(char32_t character) const;
  bool knows(char32_t character) const {
    return !characters || characters->find(character) != std::u32string::npos;
  }
};

// `settings` follow schemas/push-eval.schema.json. Saves the trials if they say so. Throws
// InputError.
Trials choose_trials(const Json& settings, const Repertoire& repertoire, int workers);

}  // namespace demoforge::push
