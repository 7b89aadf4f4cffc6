#pragma once

#include <cstddef>
#include <functional>

namespace demoforge {

inline constexpr int kMaxWorkers = 1024;

// The number of cores that this process may use.
int default_workers();

// Calls body(0) ... body(count - 1) on `workers` threads, starting the calls in that order. After
// an exception no more calls start, and the one from the lowest index is thrown here.
void parallel_for(size_t count, int workers, const std::function<void(size_t)>& body);

// As parallel_for, but each call of `prepare` returns a last step. Those run one at a time, in
// order of index, while other workers prepare. A worker waits for its turn, which bounds memory.
void parallel_in_order(size_t count, int workers,
                       const std::function<std::function<void()>(size_t)>& prepare);

// Makes every parallel_for stop early and throw Interrupted. Safe in a signal handler.
void request_interrupt();
// For a host program that goes on after the interrupted work has ended.
void withdraw_interrupt();

void throw_if_interrupted();
struct Interrupted {};

}  // namespace demoforge
