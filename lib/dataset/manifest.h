#pragma once

#include "demoforge/dataset/task.h"

// manifest.json, whose keys are described in schemas/manifest.schema.json, and SHA256SUMS.
namespace demoforge::dataset {

inline constexpr int kFormatVersion = 1;
inline constexpr const char* kManifestName = "manifest.json";
inline constexpr const char* kChecksumsName = "SHA256SUMS";
inline constexpr const char* kCardName = "README.md";
inline constexpr const char* kStagingName = ".unfinished";
inline constexpr const char* kShardFolder = "data/";
inline constexpr uint64_t kMaxManifestBytes = 32 * kMiB;
inline constexpr uint64_t kMaxAssetBytes = 2 * kMiB;
inline constexpr size_t kMaxShards = 100'000;
inline constexpr size_t kMaxGaps = 50'000;

struct FileEntry {
  std::string path;
  std::optional<uint64_t> bytes;  // other tools' layouts may not record it
  std::string sha256;

  bool is_shard() const { return path.starts_with(kShardFolder); }
  bool is_asset() const { return !is_shard() && path.find('/') != std::string::npos; }
  Json to_json() const;
};

// The keys that every manifest has, but for `totals`, `gaps` and `files`.
Json draft_manifest(const Task& task, const Json& output, const Json& release);
// A manifest without those three.
Json draft_of(Json manifest);

// Throws DataError, naming `source`.
Json parse_manifest(std::string_view text, std::string_view source);
std::vector<FileEntry> files_of(const Json& manifest);
// What generated the episodes: the manifest's own pipeline, or those of its ancestors.
Json origins_of(const Json& manifest);
std::vector<uint64_t> missing_parts(const Json& manifest);

// As sha256sum prints them, in order of path.
std::string format_checksums(std::vector<FileEntry> files);

}  // namespace demoforge::dataset
