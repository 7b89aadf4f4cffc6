#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "demoforge/core/bytes.h"
#include "demoforge/core/json.h"

namespace demoforge::dataset {

inline constexpr uint64_t kMaxEpisodeBytes = kGiB;  // uncompressed
inline constexpr size_t kMaxArrays = 64;
inline constexpr size_t kMaxDimensions = 8;
inline constexpr uint64_t kMaxMetadataBytes = kMiB;

enum class Dtype { kBool, kUint8, kFloat32, kFloat64 };

// As NumPy writes it, such as "<f4".
std::string_view numpy_name(Dtype dtype);
// Throws DataError for a type that episodes do not use.
Dtype parse_dtype(std::string_view numpy_name);

struct Layout {
  Dtype dtype;
  std::vector<uint64_t> shape;

  // Throws DataError past kMaxEpisodeBytes.
  uint64_t byte_count() const;
  std::string to_string() const;
  bool operator==(const Layout&) const = default;
};

using Layouts = std::map<std::string, Layout>;

// Little-endian, in C order. A bool is one byte.
struct Array {
  Layout layout;
  Bytes bytes;

  // The values are not set.
  static Array allocate(Layout layout);

  template <class T>
  std::span<T> values() {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  std::span<const T> values() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

struct Episode {
  std::map<std::string, Array> arrays;
  Json metadata;

  static Episode zeros(const Layouts& layouts);
  // `values` must be exactly as large as the array.
  template <class T>
  void fill(const std::string& name, const std::vector<T>& values) {
    fill(name, bytes_of(values));
  }
  void fill(const std::string& name, ByteView bytes);

  // An array's first extent. Throws DataError unless it is from 1 to `most`.
  uint64_t length_of(const std::string& name, uint64_t most) const;
  // Throws DataError unless these are exactly its arrays.
  void require(const Layouts& layouts) const;

  // The arrays and the metadata's text.
  uint64_t raw_bytes() const;
  // The same for every container and compressor.
  std::string content_sha256() const;
};

}  // namespace demoforge::dataset
