#pragma once

#include "demoforge/core/shared_cache.h"
#include "demoforge/dataset/task.h"
#include "demoforge/push/start.h"

namespace demoforge::push {

using Shapes = std::map<std::string, std::shared_ptr<const Shape>>;  // by path

// Throws DataError, also if a file's name does not digest its contents.
Shapes parse_shapes(const dataset::Assets& bodies);

// The same, one at a time and keeping only a few. Any thread may use it.
class BodyStore {
 public:
  explicit BodyStore(dataset::AssetReader read_asset) : read_asset_(std::move(read_asset)) {}

  std::shared_ptr<const Shape> get(const std::string& path) const;

 private:
  dataset::AssetReader read_asset_;
  mutable SharedCache<std::string, Shape> shapes_;
};

}  // namespace demoforge::push
