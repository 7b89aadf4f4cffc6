#pragma once

#include <map>

#include "demoforge/core/files.h"
#include "demoforge/dataset/episode.h"

namespace demoforge::learn {

// A safetensors file of float32 tensors.
struct TensorFile {
  std::map<std::string, dataset::Array> tensors;
  std::map<std::string, std::string> metadata;

  // Of the tensors alone.
  std::string digest() const;
  // The metadata gains "sha256", which holds the digest.
  void save(const fs::path& path);
  // Throws DataError, also if the tensors do not have that digest.
  static TensorFile load(const fs::path& path);
};

}  // namespace demoforge::learn
