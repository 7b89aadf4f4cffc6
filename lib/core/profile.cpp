#include "demoforge/core/profile.h"

#include <sys/resource.h>

#include <ctime>
#include <utility>

namespace demoforge {
namespace {

thread_local Profile* active_profile = nullptr;

}  // namespace

double process_cpu_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

double peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

Profile::Profile() {
  active_profile = this;
}

Profile::~Profile() {
  active_profile = nullptr;
}

std::string_view Profile::switch_to(std::string_view stage) {
  seconds_[current_] += std::exchange(since_switch_, Stopwatch()).seconds();
  return std::exchange(current_, stage);
}

Stage::Stage(const char* name) {
  if (active_profile != nullptr) outer_ = active_profile->switch_to(name);
}

Stage::~Stage() {
  if (active_profile != nullptr) active_profile->switch_to(outer_);
}

}  // namespace demoforge
