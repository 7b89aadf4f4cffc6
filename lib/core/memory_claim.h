#pragma once

#include <condition_variable>
#include <mutex>

#include "demoforge/core/bytes.h"

namespace demoforge {

// Waits until the claims of all threads fit in one gibibyte, so that many workers on huge inputs
// take turns. A thread may hold one claim at a time.
class MemoryClaim {
 public:
  explicit MemoryClaim(uint64_t bytes) : bytes_(std::min(bytes, kBudgetBytes)) {
    std::unique_lock lock(mutex_);
    released_.wait(lock, [&] { return claimed_bytes_ + bytes_ <= kBudgetBytes; });
    claimed_bytes_ += bytes_;
  }
  MemoryClaim(const MemoryClaim&) = delete;
  MemoryClaim& operator=(const MemoryClaim&) = delete;
  ~MemoryClaim() {
    const std::lock_guard lock(mutex_);
    claimed_bytes_ -= bytes_;
    released_.notify_all();
  }

 private:
  static constexpr uint64_t kBudgetBytes = kGiB;
  static inline std::mutex mutex_;
  static inline std::condition_variable released_;
  static inline uint64_t claimed_bytes_ = 0;
  uint64_t bytes_;
};

}  // namespace demoforge
