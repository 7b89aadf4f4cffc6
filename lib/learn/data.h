#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/dataset/release.h"

// The releases that a trainer reads.
namespace demoforge::learn {

// Opens and verifies each folder, and passes it to `add`. Returns run.json's `data`. Throws
// InputError, naming the folder, for a part or a release of another task.
Json for_each_release(const std::vector<std::string>& folders, const std::string& task,
                      const dataset::Tasks& tasks, int workers,
                      const std::function<void(const dataset::Release&)>& add);

// Calls convert(key, episode) from many threads, and keeps the results by key, so that the
// container and the sharding make no difference to training.
template <class Value, class Convert>
void load_episodes(const dataset::Release& release, const Execution& execution,
                   std::map<std::string, Value>& by_key, const Convert& convert,
                   const std::string& skipped_array = "") {
  std::mutex mutex;
  release.for_each_episode(execution, skipped_array,
                           [&](const dataset::Row& row, const dataset::Episode& episode) {
                             Value value = convert(row.key, episode);
                             const std::lock_guard lock(mutex);
                             by_key.emplace(row.key, std::move(value));
                           });
}

}  // namespace demoforge::learn
