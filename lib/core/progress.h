#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "demoforge/core/profile.h"

namespace demoforge {

// How a long job may use the machine.
struct Execution {
  int workers = 1;
  bool show_progress = false;
};

// Counts episodes on stderr: a bar on a terminal, and a plain line every few seconds elsewhere.
class Progress {
 public:
  Progress(std::string label, uint64_t total, bool shown);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Any thread may call this.
  void advance();

 private:
  void print(double seconds);

  std::string label_;
  uint64_t total_;
  bool shown_;
  bool on_terminal_;
  Stopwatch stopwatch_;
  std::mutex mutex_;
  uint64_t done_ = 0;
  double printed_at_s_ = 0;
};

}  // namespace demoforge
