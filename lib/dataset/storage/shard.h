#pragma once

#include <memory>
#include <optional>

#include "demoforge/core/files.h"
#include "demoforge/dataset/episode.h"
#include "demoforge/dataset/storage/compression.h"

// Shards hold episodes that were compressed beforehand, so that workers do the costly part.
namespace demoforge::dataset {

inline constexpr const char* kMetadataName = "metadata";
inline constexpr size_t kMaxShardEpisodes = 20'000;

enum class Container { kTar, kHdf5 };

struct Storage {
  Container container = Container::kTar;
  bool zstd = false;

  // From the keys `format` and `compression`.
  static Storage from(const Json& output);
  std::string_view extension() const { return container == Container::kTar ? ".tar" : ".h5"; }
  std::string member_name(const std::string& key) const;
  // The libraries that shape the stored bytes, by role.
  Json libraries() const;
  bool operator==(const Storage&) const = default;
};

// One HDF5 dataset: an array in a single chunk, or the metadata's text.
struct Chunk {
  std::string name;
  Layout layout;
  Codec codec;
  uint64_t stored_bytes;
};

struct StoredEpisode {
  Bytes bytes;                // an NPZ file, or the chunks one after another
  std::vector<Chunk> chunks;  // in order of name; empty for an NPZ file
};

struct DecodeOptions {
  uint64_t max_raw_bytes = kMaxEpisodeBytes;
  std::string skipped_array;  // left compressed, and out of the episode
};

StoredEpisode encode(const Episode& episode, Storage storage);
// Throws DataError.
Episode decode(const StoredEpisode& stored, const DecodeOptions& options = {});

class ShardWriter {
 public:
  virtual ~ShardWriter() = default;
  virtual void add(const std::string& member, const StoredEpisode& episode) = 0;
  // Completes the file, without committing it, and returns its SHA-256.
  virtual std::string finish() = 0;
};

// The writer refers to `file`.
std::unique_ptr<ShardWriter> make_shard_writer(Container container, PendingFile& file);

// Where a shard keeps one episode.
struct Member {
  struct Extent {
    uint64_t offset;
    uint64_t bytes;
  };
  std::vector<Extent> extents;
  std::vector<Chunk> chunks;
};

struct Listing {
  std::map<std::string, Member> members;
  std::optional<std::string> fault;  // why the listing stopped early
};

// Any thread may read.
class ShardReader {
 public:
  ShardReader(StoredFile file, Container container);

  const Listing& listing() const { return listing_; }
  // Throws DataError, also if the member is larger than `max_bytes`.
  StoredEpisode read(const std::string& member, uint64_t max_bytes) const;

 private:
  StoredFile file_;
  Listing listing_;
};

}  // namespace demoforge::dataset
