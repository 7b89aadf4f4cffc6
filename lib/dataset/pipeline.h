#pragma once

#include "demoforge/dataset/task.h"

namespace demoforge::dataset {

// A pipeline's settings, validated and with every default filled in.
struct Pipeline {
  std::string source;  // for messages
  fs::path folder;     // where its relative paths start
  std::shared_ptr<const Task> task;
  Json settings;

  // From a TOML file or a built-in name, with "KEY=VALUE" overrides. Throws InputError.
  static Pipeline load(const std::string& file_or_name, const std::vector<std::string>& overrides,
                       const Tasks& tasks);
  static Pipeline resolve(Json settings, const std::vector<std::string>& overrides,
                          const Tasks& tasks, std::string source, fs::path folder);
};

// The seed of resolved settings.
uint64_t seed_of(const Json& settings);

}  // namespace demoforge::dataset
