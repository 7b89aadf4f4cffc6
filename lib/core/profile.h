#pragma once

#include <chrono>
#include <map>
#include <string_view>

namespace demoforge {

double process_cpu_seconds();
double peak_memory_bytes();

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// While it lives, collects the time that its thread spends in each Stage.
class Profile {
 public:
  Profile();
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  ~Profile();

  // The empty name stands for time outside every stage.
  const std::map<std::string_view, double>& seconds_by_stage() const { return seconds_; }

 private:
  friend class Stage;
  std::string_view switch_to(std::string_view stage);

  std::map<std::string_view, double> seconds_;
  std::string_view current_;
  Stopwatch since_switch_;
};

// Charges a scope, less the stages nested in it, to a name. Costs nothing without a Profile.
class Stage {
 public:
  explicit Stage(const char* name);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

 private:
  std::string_view outer_;
};

}  // namespace demoforge
