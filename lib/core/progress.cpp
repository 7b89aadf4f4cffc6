#include "demoforge/core/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "demoforge/core/text.h"

namespace demoforge {

Progress::Progress(std::string label, uint64_t total, bool shown)
    : label_(std::move(label)),
      total_(total),
      shown_(shown),
      on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_ && printed_at_s_ > 0) std::fputs("\r\033[K", stderr);
}

void Progress::advance() {
  if (!shown_) return;
  const std::lock_guard lock(mutex_);
  ++done_;
  const double seconds = stopwatch_.seconds();
  if (seconds - printed_at_s_ >= (on_terminal_ ? 0.1 : 5)) print(seconds);
}

void Progress::print(double seconds) {
  printed_at_s_ = seconds;
  const double rate = static_cast<double>(done_) / seconds;
  const std::string figures =
      fmt::format("{}/{} episodes, {:.1f}/s, {} left", done_, total_, rate,
                  format_duration(static_cast<double>(total_ - done_) / rate));
  constexpr uint64_t kBarWidth = 20;
  const std::string line =
      on_terminal_ ? fmt::format("\r{} [{:<{}}] {}\033[K", label_,
                                 std::string(kBarWidth * done_ / total_, '#'), kBarWidth, figures)
                   : fmt::format("{}: {}\n", label_, figures);
  std::fputs(line.c_str(), stderr);
}

}  // namespace demoforge
