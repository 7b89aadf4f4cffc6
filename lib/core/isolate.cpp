#include "demoforge/core/isolate.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <system_error>

#include "demoforge/core/error.h"

namespace demoforge {
namespace {

uint64_t address_space_bytes() {
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

void limit(decltype(RLIMIT_AS) resource, uint64_t most) {
  const rlimit both = {most, most};
  setrlimit(resource, &both);
}

[[noreturn]] void run_child(const IsolationLimits& limits, const std::function<std::string()>& work,
                            int output) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  close(STDERR_FILENO);
  limit(RLIMIT_AS, address_space_bytes() + limits.memory_bytes);
  limit(RLIMIT_CPU, limits.cpu_seconds);
  limit(RLIMIT_CORE, 0);
  try {
    const std::string text = work();
    const bool sent = text.size() <= limits.output_bytes &&
                      write(output, text.data(), text.size()) == std::ssize(text);
    _exit(sent ? 0 : 1);
  } catch (...) {
    _exit(1);
  }
}

}  // namespace

// A pipe would not do: children forked by other threads would hold it open.
Isolated::Isolated(const IsolationLimits& limits, const std::function<std::string()>& work)
    : output_(memfd_create("result", MFD_CLOEXEC)), child_(output_.get() < 0 ? -1 : fork()) {
  if (child_ < 0) throw Error("cannot start a process: {}", std::generic_category().message(errno));
  if (child_ == 0) run_child(limits, work, output_.get());
}

std::optional<std::string> Isolated::result() {
  int status = -1;
  while (waitpid(child_, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) return std::nullopt;
  std::string text(lseek(output_.get(), 0, SEEK_END), '\0');
  if (pread(output_.get(), text.data(), text.size(), 0) != std::ssize(text)) return std::nullopt;
  return text;
}

}  // namespace demoforge
