#pragma once

#include "demoforge/core/files.h"
#include "demoforge/dataset/episode.h"

namespace demoforge::exports {

// An array, ready to write. Frames are compressed one by one, so that a loader can take any.
struct PackedArray {
  explicit PackedArray(const dataset::Array& array);

  PackedArray rows(size_t first, size_t count) const;

  dataset::Layout layout;
  std::vector<Bytes> chunks;  // one plain, or one for each frame
};

// Datasets are named by their paths, and their groups are made as needed.
class Hdf5File {
 public:
  explicit Hdf5File(const fs::path& path);
  ~Hdf5File();

  void write(const std::string& path, const PackedArray& array);
  void write_names(const std::string& path, const std::vector<std::string>& names);
  // `value` is a whole number or text.
  void set_attribute(const std::string& group, const std::string& name, const Json& value);
  void close();

 private:
  struct Open;
  std::unique_ptr<Open> open_;
};

}  // namespace demoforge::exports
