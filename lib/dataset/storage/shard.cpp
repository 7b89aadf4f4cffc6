#include "demoforge/dataset/storage/shard.h"

#include "demoforge/core/error.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/storage/containers.h"
#include "demoforge/dataset/storage/npz.h"

namespace demoforge::dataset {
namespace {

StoredEpisode encode_chunks(const Episode& episode, Codec codec) {
  const std::string text = episode.metadata.dump();
  Array metadata = Array::allocate({Dtype::kUint8, {text.size()}});
  std::ranges::copy(text, metadata.bytes.begin());
  std::map<std::string, const Array*> arrays = {{kMetadataName, &metadata}};
  for (const auto& [name, array] : episode.arrays) arrays[name] = &array;

  StoredEpisode stored;
  for (const auto& [name, array] : arrays) {
    const Codec used = array == &metadata ? Codec::kNone : codec;
    const size_t before = stored.bytes.size();
    append_compressed(stored.bytes, used, array->bytes);
    stored.chunks.push_back({name, array->layout, used, stored.bytes.size() - before});
  }
  return stored;
}

Episode decode_chunks(const StoredEpisode& stored, const DecodeOptions& options) {
  Episode episode;
  ByteView rest = stored.bytes;
  uint64_t raw_bytes = 0;
  for (const Chunk& chunk : stored.chunks) {
    const ByteView stream = rest.first(chunk.stored_bytes);
    rest = rest.subspan(chunk.stored_bytes);
    if (chunk.name == options.skipped_array) continue;
    const uint64_t count = chunk.layout.byte_count();
    raw_bytes += count;
    if (raw_bytes > options.max_raw_bytes ||
        (chunk.name == kMetadataName && count > kMaxMetadataBytes)) {
      throw DataError("{}: larger than the index says", shorten(chunk.name));
    }
    Bytes raw = decompress(chunk.codec, stream, count);
    if (chunk.name == kMetadataName) {
      episode.metadata = parse_json(as_text(raw), chunk.name);
    } else {
      episode.arrays.emplace(chunk.name, Array{chunk.layout, std::move(raw)});
    }
  }
  return episode;
}

}  // namespace

Storage Storage::from(const Json& output) {
  return {output.at("format") == "tar" ? Container::kTar : Container::kHdf5,
          output.at("compression") == "zstd"};
}

std::string Storage::member_name(const std::string& key) const {
  return container == Container::kTar ? key + ".npz" : key;
}

Json Storage::libraries() const {
  Json versions = {{"compressor", compressor_version(zstd ? "zstd" : "deflate")}};
  // A ustar file has one spelling, whichever libarchive writes it.
  if (container == Container::kHdf5) versions["container"] = hdf5_version();
  return versions;
}

StoredEpisode encode(const Episode& episode, Storage storage) {
  if (storage.container == Container::kTar) {
    return {format_npz(episode, storage.zstd ? Codec::kZstd : Codec::kDeflate)};
  }
  return encode_chunks(episode, storage.zstd ? Codec::kZstd : Codec::kZlib);
}

Episode decode(const StoredEpisode& stored, const DecodeOptions& options) {
  Episode episode =
      stored.chunks.empty() ? parse_npz(stored.bytes, options) : decode_chunks(stored, options);
  if (!episode.metadata.is_object()) throw DataError("no metadata");
  return episode;
}

std::unique_ptr<ShardWriter> make_shard_writer(Container container, PendingFile& file) {
  return container == Container::kTar ? make_tar_writer(file) : make_hdf5_writer(file);
}

ShardReader::ShardReader(StoredFile file, Container container)
    : file_(std::move(file)),
      listing_(container == Container::kTar ? list_tar(file_) : list_hdf5(file_)) {}

StoredEpisode ShardReader::read(const std::string& member, uint64_t max_bytes) const {
  const auto found = listing_.members.find(member);
  if (found == listing_.members.end()) {
    throw DataError("not found in {}{}", file_.name(),
                    listing_.fault ? ": " + *listing_.fault : "");
  }
  StoredEpisode stored{.chunks = found->second.chunks};
  for (const Member::Extent extent : found->second.extents) {
    if (extent.bytes > max_bytes - stored.bytes.size()) {
      throw DataError("larger than the index says");
    }
    Bytes piece = file_.read(extent.offset, extent.bytes);
    if (stored.bytes.empty()) {
      stored.bytes = std::move(piece);
    } else {
      append(stored.bytes, piece);
    }
  }
  return stored;
}

}  // namespace demoforge::dataset
