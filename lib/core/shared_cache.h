#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

namespace demoforge {

// Keeps the last few values that were asked for. Threads that want the same value wait for the one
// that builds it; a value lives on while anyone holds it.
template <class Key, class Value>
class SharedCache {
 public:
  // `build` returns a smart pointer to the value.
  template <class Build>
  std::shared_ptr<const Value> get(const Key& key, const Build& build) {
    const std::shared_ptr<Entry> entry = find_or_add(key);
    const std::lock_guard lock(entry->mutex);
    if (!entry->value) entry->value = build();
    return entry->value;
  }

 private:
  static constexpr size_t kCapacity = 8;

  struct Entry {
    Key key;
    std::mutex mutex;
    std::shared_ptr<const Value> value;
  };

  std::shared_ptr<Entry> find_or_add(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const auto& entry) { return entry->key == key; });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.push_front(std::make_shared<Entry>());
      entries_.front()->key = key;
      if (entries_.size() > kCapacity) entries_.pop_back();
    }
    return entries_.front();
  }

  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> entries_;  // most recently used first
};

}  // namespace demoforge
