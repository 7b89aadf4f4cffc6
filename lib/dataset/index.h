#pragma once

#include <functional>

#include "demoforge/core/files.h"
#include "demoforge/dataset/storage/shard.h"

// episodes.jsonl: a line for each episode.
namespace demoforge::dataset {

inline constexpr const char* kIndexName = "episodes.jsonl";
inline constexpr size_t kMaxEpisodes = 2'000'000;
inline constexpr size_t kMaxRowBytes = 2 * kKiB;

using Rejections = std::map<std::string, uint64_t>;  // attempts, by reason

// What a task reads off an episode.
struct Summary {
  std::string key;
  uint64_t steps = 0;
  bool success = false;
  uint64_t attempts = 1;
  std::string trajectory;  // 32 hex digits that digest the motion alone
  Json columns;
};

// The keys are described in schemas/index-row.schema.json.
struct Row {
  std::string key;
  std::string shard;
  std::string member;
  std::string sha256;
  std::string content_sha256;
  std::string trajectory;
  uint64_t bytes = 0;
  uint64_t raw_bytes = 0;
  uint64_t steps = 0;
  bool success = false;
  uint64_t attempts = 1;
  Rejections rejections;
  std::string columns = "{}";  // the task's own, as JSON text, which is far smaller than a tree

  // Sets everything that follows from an episode's content.
  void describe(const Episode& episode, const Summary& summary);
  // Sets everything that follows from how it is stored, but the shard.
  void describe(const StoredEpisode& stored, Storage storage);

  Json to_json() const;
  // Throws DataError, naming `source`.
  static Row parse(std::string_view line, std::string_view source);
};

// Calls visit(line, "FILE line N") for each line. Throws DataError past either limit.
void for_each_line(const StoredFile& file, size_t max_line_bytes, size_t max_lines,
                   const std::function<void(std::string_view, const std::string&)>& visit);

}  // namespace demoforge::dataset
