#pragma once

#include <string>

#include "demoforge/core/bytes.h"

namespace demoforge::dataset {

enum class Codec {
  kNone,
  kDeflate,  // the bare stream, as in ZIP
  kZlib,     // deflate with a header and checksum, as in HDF5
  kZstd,
};

void append_compressed(Bytes& output, Codec codec, ByteView raw);
// Throws DataError unless the stream holds exactly `raw_bytes`.
Bytes decompress(Codec codec, ByteView stream, uint64_t raw_bytes);
uint32_t crc32(ByteView bytes);

// The library behind "deflate" or "zstd", and its version.
std::string compressor_version(std::string_view compression);

}  // namespace demoforge::dataset
