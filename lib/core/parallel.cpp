#include "demoforge/core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>

#ifdef DEMOFORGE_ANNOTATE_THREADS
#include <sanitizer/tsan_interface.h>
#define DEMOFORGE_HAPPENS_BEFORE(tag) __tsan_release(tag)
#define DEMOFORGE_HAPPENS_AFTER(tag) __tsan_acquire(tag)
// Only TBB's own calls into libc; "race:libtbb" would also hide all the code that TBB runs.
extern "C" const char* __tsan_default_suppressions() {
  return "called_from_lib:libtbb.so\n";
}
#else
#define DEMOFORGE_HAPPENS_BEFORE(tag)
#define DEMOFORGE_HAPPENS_AFTER(tag)
#endif

namespace demoforge {
namespace {

std::atomic<bool> interrupt_requested = false;

}  // namespace

int default_workers() {
  return std::min(tbb::info::default_concurrency(), kMaxWorkers);
}

void request_interrupt() {
  interrupt_requested = true;
}

void withdraw_interrupt() {
  interrupt_requested = false;
}

void throw_if_interrupted() {
  if (interrupt_requested) throw Interrupted();
}

void parallel_for(size_t count, int workers, const std::function<void(size_t)>& body) {
  // TBB's own splitting would scatter the indices, and keep every shard open at once.
  std::atomic<size_t> next = 0;
  std::mutex error_mutex;
  std::exception_ptr error;
  size_t error_index = count;
  const auto work = [&](int /*lane*/) {
    DEMOFORGE_HAPPENS_AFTER(&next);
    for (size_t index = next++; index < count; index = next++) {
      try {
        throw_if_interrupted();
        body(index);
      } catch (...) {
        next = count;
        const std::lock_guard lock(error_mutex);
        if (index < error_index) error = std::current_exception();
        error_index = std::min(error_index, index);
      }
    }
    DEMOFORGE_HAPPENS_BEFORE(&error);
  };

  const int lanes = static_cast<int>(std::min<size_t>(count, workers));
  DEMOFORGE_HAPPENS_BEFORE(&next);
  if (lanes <= 1) {
    work(0);
  } else {
    // Without this TBB starts one thread per core, whatever the arena asks for.
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                           kMaxWorkers);
    tbb::task_arena(lanes).execute(
        [&] { tbb::parallel_for(0, lanes, work, tbb::simple_partitioner()); });
  }
  DEMOFORGE_HAPPENS_AFTER(&error);
  if (error) std::rethrow_exception(error);
}

void parallel_in_order(size_t count, int workers,
                       const std::function<std::function<void()>(size_t)>& prepare) {
  // Indices are taken here, since an interrupt can skip one of parallel_for's that others wait on.
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::condition_variable changed;
  size_t turn = 0;
  bool failed = false;
  parallel_for(count, workers, [&](size_t /*call*/) {
    const size_t index = next++;
    try {
      const std::function<void()> last_step = prepare(index);
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return turn == index || failed; });
      if (failed) return;
      last_step();
      ++turn;
    } catch (...) {
      const std::lock_guard lock(mutex);
      failed = true;
      changed.notify_all();
      throw;
    }
    changed.notify_all();
  });
}

}  // namespace demoforge
