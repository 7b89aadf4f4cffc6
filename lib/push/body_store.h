#pragma once

#include "demoforge/core/shared_cache.h"
#include "demoforge/dataset/task.h"
#include "demoforge/push/start.h"

namespace demoforge::push {

// The shapes of a release's body files. Any thread may use it.
class BodyStore {
 public:
  explicit BodyStore(dataset::AssetReader read_asset) : read_asset_(std::move(read_asset)) {}

  // Throws DataError, also if the file's name does not digest its contents.
  std::shared_ptr<const Shape> get(const std::string& path) const;

 private:
  dataset::AssetReader read_asset_;
  mutable SharedCache<std::string, Shape> shapes_;
};

}  // namespace demoforge::push
