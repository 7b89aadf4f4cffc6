#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/core/shared_cache.h"
#include "demoforge/dataset/manifest.h"

namespace demoforge::dataset {

// Something wrong with a file or an episode.
struct Fault {
  std::string subject;  // the file's path, or the episode's key
  Finding finding;

  Json to_json() const;
  std::string to_string() const;
};

// A finished release, ours or in a layout that a task knows. Nothing in it is trusted: reads are
// checked against its hashes and throw DataError. Any thread may use it.
class Release {
 public:
  // Throws InputError if the folder is no release at all.
  Release(fs::path folder, const Tasks& tasks);

  const fs::path& folder() const { return folder_; }
  const Task& task() const { return *task_; }
  const std::shared_ptr<const Task>& shared_task() const { return task_; }
  const Json& manifest() const { return manifest_; }
  // Exactly as stored; empty for a foreign release.
  const std::string& manifest_text() const { return manifest_text_; }
  const std::map<std::string, FileEntry>& files() const { return files_; }
  bool is_foreign() const { return foreign_.has_value(); }
  Storage storage() const { return storage_; }

  // Stops at the first fault.
  std::vector<Row> rows() const;
  // Passes on every line that can be read, and lists the others.
  void for_each_row(const std::function<void(Row)>& visit, std::vector<Fault>& faults) const;

  std::string read_asset(const std::string& path) const;
  // Refers to the release.
  AssetReader asset_reader() const {
    return [this](const std::string& path) { return read_asset(path); };
  }
  Assets assets() const;

  std::shared_ptr<const ShardReader> shard(const std::string& path) const;
  StoredEpisode read_stored(const Row& row) const;
  Episode read(const Row& row, const std::string& skipped_array = "") const;
  // Calls `visit` from many threads.
  void for_each_episode(const Execution& execution, const std::string& skipped_array,
                        const std::function<void(const Row&, const Episode&)>& visit) const;
  // For callers that go on past a bad hash.
  Episode decode(const StoredEpisode& stored, const Row& row,
                 const std::string& skipped_array = "") const;

 private:
  const FileEntry& entry(const std::string& path) const;

  fs::path folder_;
  std::shared_ptr<const Task> task_;
  std::string manifest_text_;
  Json manifest_;
  std::map<std::string, FileEntry> files_;
  Storage storage_;
  std::optional<ForeignRelease> foreign_;
  mutable SharedCache<std::string, ShardReader> shards_;
};

// Reads a row's episode as it is stored, and checks it against the row's hash.
StoredEpisode read_checked(const ShardReader& shard, const Row& row);

// Up to `count` positions in `rows`, in rising order, chosen by the seed and the keys alone.
std::vector<size_t> sample_rows(const std::vector<Row>& rows, size_t count, uint64_t seed);

}  // namespace demoforge::dataset
