#pragma once

#include "demoforge/dataset/task.h"

namespace demoforge::push {

// Opens a release of Push Any Letter: statistics.json, episodes.jsonl, SHA256SUMS and TAR shards.
std::optional<dataset::ForeignRelease> open_original_layout(const dataset::Task& task,
                                                            const fs::path& folder);

}  // namespace demoforge::push
