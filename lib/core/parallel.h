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

// Makes every parallel_for stop early and throw Interrupted. Safe in a signal handler.
void request_interrupt();
// For a host program that goes on after the interrupted work has ended.
void withdraw_interrupt();

void throw_if_interrupted();
struct Interrupted {};

}  // namespace demoforge
