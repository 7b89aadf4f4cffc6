#pragma once

#include "demoforge/dataset/release.h"

namespace demoforge::dataset {

// An array that is made when it is asked for, and not kept in memory.
struct DrawnArray {
  // Fills a row for each of the steps. Any thread may call it.
  using Draw = std::function<void(std::span<const size_t> steps, std::span<uint8_t> rows)>;

  std::string name;
  Layout row;
  std::function<Draw(const Episode&)> prepare;
};

// Which rows round a step a window holds.
struct WindowShape {
  std::vector<std::string> past;  // arrays with `history` rows, up to the step
  size_t history;
  std::vector<std::string> future;  // arrays with `horizon` rows, from the step on
  size_t horizon;
  std::map<std::string, std::string> stand_ins;  // for an array that some episodes lack
};

// A window for each step of a release. Past either end of its episode, a window repeats the
// nearest row. Any thread may use it.
class Windows {
 public:
  // Keeps the named arrays in memory. Throws InputError unless each has a row for every step, of
  // one shape in all episodes.
  Windows(const Release& release, WindowShape shape, std::optional<DrawnArray> drawn,
          const std::string& skipped_array, const Execution& execution);

  size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  // The episode's place in the index, and the step.
  std::pair<size_t, size_t> locate(size_t window) const;
  // Each array gains a first dimension; `is_padding` marks the future rows past the end.
  Episode gather(std::span<const int64_t> windows, int workers) const;

 private:
  struct Kept {
    std::map<std::string, Array> arrays;
    DrawnArray::Draw draw;
  };
  void copy(size_t window, size_t position, size_t count, Episode& batch) const;

  WindowShape shape_;
  std::vector<Kept> episodes_;
  std::vector<size_t> ends_;  // of each episode among all windows
  Layouts layouts_;           // of one window
  std::string drawn_name_;
};

}  // namespace demoforge::dataset
