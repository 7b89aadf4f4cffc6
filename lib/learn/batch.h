#pragma once

#include <map>
#include <string>

#include "demoforge/dataset/episode.h"

namespace demoforge::learn {

// Named inputs of a network. Loaders fill these, and so need not see libtorch.
using Batch = std::map<std::string, dataset::Array>;

// Adds a zeroed float32 array, and returns its values.
inline std::span<float> add_floats(Batch& batch, const std::string& name,
                                   std::vector<uint64_t> shape) {
  dataset::Array& array = batch[name] =
      dataset::Array::allocate({dataset::Dtype::kFloat32, std::move(shape)});
  std::ranges::fill(array.values<float>(), 0.0F);
  return array.values<float>();
}

}  // namespace demoforge::learn
