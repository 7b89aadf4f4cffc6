#include "demoforge/dataset/storage/npz.h"

#include <cstring>
#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/storage/npy.h"

// The records are those of PKWARE's APPNOTE 6.3.10, section 4.3.
namespace demoforge::dataset {
namespace {

constexpr std::string_view kExtension = ".npy";
constexpr uint16_t kStored = 0;
constexpr uint16_t kDeflated = 8;
constexpr uint16_t kZstandard = 93;
// Beyond an episode's raw bytes: the .npy headers, and metadata at four bytes a character.
constexpr uint64_t kOverheadBytes = 5 * kMaxMetadataBytes;

#pragma pack(push, 1)
struct Entry {
  uint16_t version_needed = 20;
  uint16_t flags = 0;
  uint16_t method = 0;
  uint16_t time = 0;
  uint16_t date = 0x21;  // 1980-01-01, the earliest
  uint32_t crc = 0;
  uint32_t stored_bytes = 0;
  uint32_t raw_bytes = 0;
  uint16_t name_bytes = 0;
  uint16_t extra_bytes = 0;
};

struct LocalHeader {
  uint32_t signature = 0x04034b50;
  Entry entry;
};

struct DirectoryHeader {
  uint32_t signature = 0x02014b50;
  uint16_t version_made_by = 20;
  Entry entry;
  uint16_t comment_bytes = 0;
  uint16_t disk = 0;
  uint16_t internal_attributes = 0;
  uint32_t external_attributes = 0;
  uint32_t local_offset = 0;
};

struct DirectoryEnd {
  uint32_t signature = 0x06054b50;
  uint32_t disks = 0;
  uint16_t entries_on_disk = 0;
  uint16_t entries = 0;
  uint32_t directory_bytes = 0;
  uint32_t directory_offset = 0;
  uint16_t comment_bytes = 0;
};
#pragma pack(pop)

ByteView slice(ByteView archive, uint64_t offset, uint64_t count) {
  if (offset > archive.size() || count > archive.size() - offset) throw DataError("truncated NPZ");
  return archive.subspan(offset, count);
}

template <class Record>
Record read_record(ByteView archive, uint64_t offset) {
  Record record;
  std::memcpy(&record, slice(archive, offset, sizeof record).data(), sizeof record);
  if (record.signature != Record().signature) throw DataError("damaged NPZ structure");
  return record;
}

Codec codec_of(const Entry& entry) {
  if (entry.method == kStored) return Codec::kNone;
  if (entry.method == kDeflated) return Codec::kDeflate;
  if (entry.method == kZstandard) return Codec::kZstd;
  throw DataError("unknown ZIP compression method {}", int{entry.method});
}

Bytes extract(ByteView archive, const DirectoryHeader& header, std::string_view name) {
  const Entry local = read_record<LocalHeader>(archive, header.local_offset).entry;
  const uint64_t name_offset = header.local_offset + sizeof(LocalHeader);
  if (as_text(slice(archive, name_offset, local.name_bytes)) != name) {
    throw DataError("damaged NPZ structure");
  }
  const ByteView stream =
      slice(archive, name_offset + local.name_bytes + local.extra_bytes, header.entry.stored_bytes);
  Bytes file = decompress(codec_of(header.entry), stream, header.entry.raw_bytes);
  if (crc32(file) != header.entry.crc) throw DataError("wrong CRC");
  return file;
}

}  // namespace

Bytes format_npz(const Episode& episode, Codec codec) {
  Bytes archive;
  Bytes directory;
  const auto add = [&](std::string name, const Bytes& file) {
    name += kExtension;
    Bytes stream;
    append_compressed(stream, codec, file);
    const bool zstd = codec == Codec::kZstd;
    const Entry entry = {.version_needed = static_cast<uint16_t>(zstd ? 63 : 20),
                         .method = zstd ? kZstandard : kDeflated,
                         .crc = crc32(file),
                         .stored_bytes = static_cast<uint32_t>(stream.size()),
                         .raw_bytes = static_cast<uint32_t>(file.size()),
                         .name_bytes = static_cast<uint16_t>(name.size())};
    append(directory, bytes_of_one(DirectoryHeader{
                          .entry = entry, .local_offset = static_cast<uint32_t>(archive.size())}));
    append(directory, as_bytes(name));
    append(archive, bytes_of_one(LocalHeader{.entry = entry}));
    append(archive, as_bytes(name));
    append(archive, stream);
  };
  for (const auto& [name, array] : episode.arrays) add(name, format_npy(array));
  add(kMetadataName, format_npy_text(episode.metadata.dump()));

  const auto entries = static_cast<uint16_t>(episode.arrays.size() + 1);
  const DirectoryEnd end = {.entries_on_disk = entries,
                            .entries = entries,
                            .directory_bytes = static_cast<uint32_t>(directory.size()),
                            .directory_offset = static_cast<uint32_t>(archive.size())};
  append(archive, directory);
  append(archive, bytes_of_one(end));
  return archive;
}

Episode parse_npz(ByteView archive, const DecodeOptions& options) {
  const uint64_t end_offset = archive.size() - sizeof(DirectoryEnd);
  const auto end = read_record<DirectoryEnd>(archive, end_offset);
  if (end.entries > kMaxArrays + 1) throw DataError("over {} arrays", kMaxArrays);

  Episode episode;
  std::set<std::string_view> names;
  uint64_t raw_bytes = 0;
  uint64_t offset = end.directory_offset;
  for (int i = 0; i < end.entries; ++i) {
    const auto header = read_record<DirectoryHeader>(archive, offset);
    const std::string_view file_name =
        as_text(slice(archive, offset + sizeof header, header.entry.name_bytes));
    offset += sizeof header + file_name.size() + header.entry.extra_bytes + header.comment_bytes;
    try {
      if (!file_name.ends_with(kExtension)) throw DataError("not a .npy file");
      if (!names.insert(file_name).second) throw DataError("stored twice");
      const std::string name(file_name.substr(0, file_name.size() - kExtension.size()));
      if (name == options.skipped_array) continue;
      raw_bytes += header.entry.raw_bytes;
      if (raw_bytes > options.max_raw_bytes + kOverheadBytes ||
          (name == kMetadataName && header.entry.raw_bytes > kOverheadBytes)) {
        throw DataError("larger than the index says");
      }
      Bytes file = extract(archive, header, file_name);
      if (name == kMetadataName) {
        episode.metadata = parse_json(parse_npy_text(file), name);
      } else {
        episode.arrays.emplace(name, parse_npy(std::move(file)));
      }
    } catch (const DataError& error) {
      throw DataError("{}: {}", shorten(file_name), error.what());
    }
  }
  // Other readers find the directory from its size, and must find the same one.
  if (offset != end_offset || offset - end.directory_offset != end.directory_bytes) {
    throw DataError("damaged NPZ structure");
  }
  return episode;
}

}  // namespace demoforge::dataset
