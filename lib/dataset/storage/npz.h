#pragma once

#include "demoforge/dataset/storage/shard.h"

// An episode as a ZIP archive of .npy files. libarchive's ZIP code is tied to zlib, which is
// several times slower than libdeflate on frames, and cannot write zstd.
namespace demoforge::dataset {

Bytes format_npz(const Episode& episode, Codec codec);
// Throws DataError.
Episode parse_npz(ByteView archive, const DecodeOptions& options);

}  // namespace demoforge::dataset
