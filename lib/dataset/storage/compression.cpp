#include "demoforge/dataset/storage/compression.h"

#include <libdeflate.h>
#include <zstd.h>

#include "demoforge/core/error.h"
#include "demoforge/core/owned.h"

namespace demoforge::dataset {
namespace {

constexpr int kDeflateLevel = 1;
constexpr int kZstdLevel = 3;

size_t compress_into(Bytes& buffer, Codec codec, ByteView raw) {
  if (codec == Codec::kZstd) {
    thread_local const Owned<ZSTD_CCtx, ZSTD_freeCCtx> context(ZSTD_createCCtx());
    buffer.resize(ZSTD_compressBound(raw.size()));
    return ZSTD_compressCCtx(context.get(), buffer.data(), buffer.size(), raw.data(), raw.size(),
                             kZstdLevel);
  }
  thread_local const Owned<libdeflate_compressor, libdeflate_free_compressor> compressor(
      libdeflate_alloc_compressor(kDeflateLevel));
  buffer.resize(libdeflate_zlib_compress_bound(compressor.get(), raw.size()));
  const auto compress =
      codec == Codec::kZlib ? libdeflate_zlib_compress : libdeflate_deflate_compress;
  return compress(compressor.get(), raw.data(), raw.size(), buffer.data(), buffer.size());
}

bool decompress_into(Bytes& raw, Codec codec, ByteView stream) {
  if (codec == Codec::kNone) {
    if (stream.size() != raw.size()) return false;
    std::ranges::copy(stream, raw.begin());
    return true;
  }
  if (codec == Codec::kZstd) {
    thread_local const Owned<ZSTD_DCtx, ZSTD_freeDCtx> context(ZSTD_createDCtx());
    return ZSTD_decompressDCtx(context.get(), raw.data(), raw.size(), stream.data(),
                               stream.size()) == raw.size();
  }
  thread_local const Owned<libdeflate_decompressor, libdeflate_free_decompressor> decompressor(
      libdeflate_alloc_decompressor());
  const auto inflate =
      codec == Codec::kZlib ? libdeflate_zlib_decompress : libdeflate_deflate_decompress;
  return inflate(decompressor.get(), stream.data(), stream.size(), raw.data(), raw.size(),
                 nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace

void append_compressed(Bytes& output, Codec codec, ByteView raw) {
  if (codec == Codec::kNone) return append(output, raw);
  // The worst case is far above the usual size, so it is not what `output` grows by.
  Bytes buffer;
  const size_t size = compress_into(buffer, codec, raw);
  if (size == 0 || size > buffer.size()) throw Error("compression failed");
  append(output, ByteView(buffer).first(size));
}

Bytes decompress(Codec codec, ByteView stream, uint64_t raw_bytes) {
  Bytes raw(raw_bytes);
  if (!decompress_into(raw, codec, stream)) throw DataError("damaged compressed data");
  return raw;
}

uint32_t crc32(ByteView bytes) {
  return libdeflate_crc32(0, bytes.data(), bytes.size());
}

std::string compressor_version(std::string_view compression) {
  return compression == "zstd" ? std::string("zstd ") + ZSTD_versionString()
                               : "libdeflate " LIBDEFLATE_VERSION_STRING;
}

}  // namespace demoforge::dataset
