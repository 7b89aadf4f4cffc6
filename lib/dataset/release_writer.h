#pragma once

#include "demoforge/dataset/release.h"

namespace demoforge::dataset {

// A finished shard. One whose slots are all gaps has no file.
struct ShardRecord {
  std::optional<FileEntry> file;
  std::vector<Row> rows;
  Json gaps = Json::array();
};

// Fills a folder so that a kill at any moment costs only the shards in flight. Until the manifest
// is written, .unfinished/ holds the draft manifest and a record of each finished shard.
class ReleaseWriter {
 public:
  // Locks the folder. Throws InputError if it is locked, or holds something else than a release.
  ReleaseWriter(const fs::path& folder, const Tasks& tasks);

  const fs::path& folder() const { return folder_; }
  fs::path staging() const { return folder_ / kStagingName; }

  // What the folder already holds: a draft, or null; and the release, if that is finished.
  const Json& earlier_draft() const { return earlier_draft_; }
  const Release* finished() const { return finished_.get(); }
  void for_each_earlier_row(const std::function<void(const Row&)>& visit) const;

  // From here on the folder is unfinished. Records whose shard is absent or damaged are dropped.
  void begin(Json draft, const Assets& assets, int workers);
  std::optional<ShardRecord> record(const std::string& shard) const;
  // Any thread may call this. Without `file`, only the record is kept.
  void commit(const std::string& shard, const ShardRecord& record, PendingFile* file) const;
  // Writes everything else, and returns the manifest. Each shard must have a record.
  Json finish(const Task& task, const std::vector<std::string>& shards, const Assets& assets,
              const Json& inherited_gaps = Json::array());

 private:
  void inspect(const Tasks& tasks);
  std::vector<std::string> recorded_shards() const;
  fs::path record_path(const std::string& shard) const;
  void reopen_finished();
  void drop_if_damaged(const std::string& shard) const;
  FileEntry write(const std::string& path, std::string_view text) const;

  fs::path folder_;
  Descriptor lock_;
  Json earlier_draft_;
  std::vector<std::string> earlier_assets_;
  std::unique_ptr<Release> finished_;
  Json draft_;
};

}  // namespace demoforge::dataset
