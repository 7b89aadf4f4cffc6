#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace demoforge {

// Leaves new elements unset: zeroing megabytes of frames before filling them is measurable.
template <class T>
struct UninitializedAllocator : std::allocator<T> {
  template <class U>
  void construct(U* /*element*/) noexcept {}
};

using Bytes = std::vector<uint8_t, UninitializedAllocator<uint8_t>>;
using ByteView = std::span<const uint8_t>;

inline ByteView as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The memory of a vector, an array or a span of plain values.
template <class Values>
ByteView bytes_of(const Values& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

template <class Value>
ByteView bytes_of_one(const Value& value) {
  return bytes_of(std::span(&value, 1));
}

inline void append(Bytes& bytes, ByteView more) {
  const size_t used = bytes.size();
  bytes.resize(used + more.size());
  std::copy(more.begin(), more.end(), bytes.data() + used);
}

inline constexpr uint64_t kKiB = 1024;
inline constexpr uint64_t kMiB = 1024 * kKiB;
inline constexpr uint64_t kGiB = 1024 * kMiB;

}  // namespace demoforge
