#include "demoforge/dataset/windows.h"

#include <cstring>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {
namespace {

constexpr size_t kMaxWindowRows = 10'000;
constexpr const char* kPaddingName = "is_padding";

Layout window_layout(const Episode& episode, const std::string& name, uint64_t steps, size_t rows) {
  const auto found = episode.arrays.find(name);
  if (found == episode.arrays.end()) {
    std::vector<std::string> names;
    for (const auto& array : episode.arrays) names.push_back(array.first);
    throw InputError("{}: no such array; there are {}", shorten(name), join(names));
  }
  Layout layout = found->second.layout;
  if (layout.shape.empty() || layout.shape[0] != steps) {
    throw InputError("{}: does not have a row for each step", name);
  }
  layout.shape[0] = rows;
  return layout;
}

}  // namespace

Windows::Windows(const Release& release, WindowShape shape, std::optional<DrawnArray> drawn,
                 const std::string& skipped_array, const Execution& execution)
    : shape_(std::move(shape)) {
  if (std::min(shape_.history, shape_.horizon) < 1 ||
      std::max(shape_.history, shape_.horizon) > kMaxWindowRows) {
    throw InputError("history and horizon: expected 1 to {}", kMaxWindowRows);
  }
  std::map<std::string, size_t> places;
  for (const Row& row : release.rows()) {
    if (!places.emplace(row.key, ends_.size()).second) throw DataError("{}: listed twice", row.key);
    ends_.push_back(size() + row.steps);
  }
  episodes_.resize(ends_.size());
  std::mutex mutex;
  release.for_each_episode(execution, skipped_array, [&](const Row& row, const Episode& episode) {
    Kept& kept = episodes_[places.at(row.key)];
    const auto keep = [&](const std::string& name, size_t rows) {
      const bool is_replaced = !episode.arrays.contains(name) && shape_.stand_ins.contains(name);
      const std::string& stored = is_replaced ? shape_.stand_ins.at(name) : name;
      const Layout layout = window_layout(episode, stored, row.steps, rows);
      if (!kept.arrays.emplace(name, episode.arrays.at(stored)).second) {
        throw InputError("{}: is asked for twice", name);
      }
      const std::lock_guard lock(mutex);
      if (layouts_.emplace(name, layout).first->second != layout) {
        throw InputError("{}: its shape differs between episodes; select those of one shape", name);
      }
    };
    for (const std::string& name : shape_.past) keep(name, shape_.history);
    for (const std::string& name : shape_.future) keep(name, shape_.horizon);
    if (release.task().summarize(episode).steps != row.steps) {
      throw DataError("{}: its length differs from the index's", row.key);
    }
    if (drawn) kept.draw = drawn->prepare(episode);
  });
  layouts_[kPaddingName] = {Dtype::kBool, {shape_.horizon}};
  if (!drawn) return;
  drawn->row.shape.insert(drawn->row.shape.begin(), shape_.history);
  layouts_[drawn_name_ = drawn->name] = drawn->row;
}

std::pair<size_t, size_t> Windows::locate(size_t window) const {
  if (window >= size()) throw std::out_of_range("no such window");
  const size_t episode = std::ranges::upper_bound(ends_, window) - ends_.begin();
  return {episode, window - (episode == 0 ? 0 : ends_[episode - 1])};
}

void Windows::copy(size_t window, size_t position, size_t count, Episode& batch) const {
  const auto [episode, step] = locate(window);
  const size_t last = step + ends_[episode] - 1 - window;
  const Kept& kept = episodes_[episode];
  const auto share_of = [&](const std::string& name) {
    Bytes& bytes = batch.arrays.at(name).bytes;
    return std::span(bytes).subspan(position * (bytes.size() / count), bytes.size() / count);
  };
  const auto copy_rows = [&](const std::string& name, const std::vector<size_t>& steps) {
    const std::span<uint8_t> out = share_of(name);
    const size_t bytes = out.size() / steps.size();
    const uint8_t* rows = kept.arrays.at(name).bytes.data();
    for (size_t i = 0; i < steps.size(); ++i) {
      std::memcpy(out.data() + i * bytes, rows + steps[i] * bytes, bytes);
    }
  };
  std::vector<size_t> steps;
  for (size_t age = shape_.history; age-- > 0;) steps.push_back(step - std::min(age, step));
  for (const std::string& name : shape_.past) copy_rows(name, steps);
  if (kept.draw) kept.draw(steps, share_of(drawn_name_));

  steps.clear();
  for (uint8_t& is_padding : share_of(kPaddingName)) {
    is_padding = step + steps.size() > last ? 1 : 0;
    steps.push_back(std::min(step + steps.size(), last));
  }
  for (const std::string& name : shape_.future) copy_rows(name, steps);
}

Episode Windows::gather(std::span<const int64_t> windows, int workers) const {
  Episode batch;
  for (auto [name, layout] : layouts_) {
    layout.shape.insert(layout.shape.begin(), windows.size());
    batch.arrays[name] = Array::allocate(layout);
  }
  parallel_for(windows.size(), workers,
               [&](size_t i) { copy(windows[i], i, windows.size(), batch); });
  return batch;
}

}  // namespace demoforge::dataset
