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

Episode Episode::zeros(const Layouts& layouts) {
  Episode episode;
  for (const auto& [name, layout] : layouts) {
    std::ranges::fill((episode.arrays[name] = Array::allocate(layout)).bytes, 0);
  }
  return episode;
}

void Episode::fill(const std::string& name, ByteView bytes) {
  Array& array = arrays.at(name);
  if (bytes.size() != array.bytes.size()) {
    throw Error("{}: {} bytes do not fill {}", name, bytes.size(), array.layout.to_string());
  }
  std::ranges::copy(bytes, array.bytes.begin());
}

uint64_t Episode::length_of(const std::string& name, uint64_t most) const {
  const auto found = arrays.find(name);
  if (found == arrays.end()) throw DataError("{}: the array is missing", name);
  const Layout& layout = found->second.layout;
  if (layout.shape.empty() || layout.shape[0] == 0 || layout.shape[0] > most) {
    throw DataError("{}: expected 1 to {} rows, not {}", name, most, layout.to_string());
  }
  return layout.shape[0];
}

void Episode::require(const Layouts& layouts) const {
  for (const auto& [name, layout] : layouts) {
    const auto found = arrays.find(name);
    if (found == arrays.end()) throw DataError("{}: the array is missing", name);
    if (found->second.layout != layout) {
      throw DataError("{}: expected {}, not {}", name, layout.to_string(),
                      found->second.layout.to_string());
    }
  }
  for (const auto& array : arrays) {
    if (!layouts.contains(array.first)) throw DataError("{}: unknown array", shorten(array.first));
  }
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
