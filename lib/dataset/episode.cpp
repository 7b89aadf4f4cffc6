#include "demoforge/dataset/episode.h"

#include <fmt/ranges.h>

#include <array>
#include <bit>

#include "demoforge/core/error.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {
namespace {

static_assert(std::endian::native == std::endian::little);

struct TypeFacts {
  std::string_view numpy_name;
  uint64_t bytes;
};

constexpr std::array<TypeFacts, 4> kTypes = {{{"|b1", 1}, {"|u1", 1}, {"<f4", 4}, {"<f8", 8}}};

}  // namespace

std::string_view numpy_name(Dtype dtype) {
  return kTypes[static_cast<size_t>(dtype)].numpy_name;
}

Dtype parse_dtype(std::string_view numpy_name) {
  for (size_t i = 0; i < kTypes.size(); ++i) {
    if (kTypes[i].numpy_name == numpy_name) return static_cast<Dtype>(i);
  }
  throw DataError("unknown array type '{}'", shorten(numpy_name));
}

uint64_t Layout::byte_count() const {
  uint64_t count = kTypes[static_cast<size_t>(dtype)].bytes;
  for (const uint64_t extent : shape) {
    if (extent > kMaxEpisodeBytes || count * extent > kMaxEpisodeBytes) {
      throw DataError("an array of {} is over the limit of {} bytes", to_string(),
                      kMaxEpisodeBytes);
    }
    count *= extent;
  }
  return count;
}

std::string Layout::to_string() const {
  return fmt::format("{} [{}]", numpy_name(dtype), fmt::join(shape, ","));
}

Array Array::allocate(Layout layout) {
  const uint64_t count = layout.byte_count();
  return {std::move(layout), Bytes(count)};
}

uint64_t Episode::raw_bytes() const {
  uint64_t total = metadata.dump().size();
  for (const auto& [name, array] : arrays) total += array.bytes.size();
  return total;
}

std::string Episode::content_sha256() const {
  Sha256 hash;
  for (const auto& [name, array] : arrays) {
    hash.add(fmt::format("{} {}\n", name, array.layout.to_string())).add(array.bytes);
  }
  return hash.add(metadata.dump()).hex();
}

}  // namespace demoforge::dataset
