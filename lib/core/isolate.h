#pragma once

#include <functional>
#include <optional>
#include <string>

#include "demoforge/core/files.h"

namespace demoforge {

struct IsolationLimits {
  uint64_t memory_bytes;  // beyond what the process already has
  uint64_t cpu_seconds;
  uint64_t output_bytes;
};

// Runs work in a child process, where a crash, an endless loop or a huge allocation does no harm.
class Isolated {
 public:
  Isolated(const IsolationLimits& limits, const std::function<std::string()>& work);
  Isolated(const Isolated&) = delete;
  Isolated& operator=(const Isolated&) = delete;

  // Waits for the child; call it once. Empty if the child crashed or passed a limit.
  std::optional<std::string> result();

 private:
  Descriptor output_;
  int child_;
};

}  // namespace demoforge
