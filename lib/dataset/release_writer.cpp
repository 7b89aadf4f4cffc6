#include "demoforge/dataset/release_writer.h"

#include <deque>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/profile.h"
#include "demoforge/core/random.h"
#include "demoforge/core/sha256.h"
#include "demoforge/dataset/card.h"
#include "demoforge/dataset/totals.h"

namespace demoforge::dataset {
namespace {

constexpr const char* kStateName = "state.json";
constexpr std::string_view kRecordExtension = ".record";
constexpr uint64_t kMaxRecordBytes = 2 * kMaxShardEpisodes * kMaxRowBytes;

Json read_json(const fs::path& path, uint64_t max_bytes) {
  return parse_json(StoredFile(path.parent_path(), path.filename()).read_text(max_bytes),
                    path.string());
}

// Writing through a link would change files outside the release.
void refuse_links(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_symlink())
      throw InputError("{}: a link, in an output folder", entry.path().string());
  }
}

}  // namespace

ReleaseWriter::ReleaseWriter(const fs::path& folder, const Tasks& tasks)
    : folder_(folder), lock_(create_and_lock_folder(folder)) {
  try {
    inspect(tasks);
  } catch (const DataError& error) {
    throw InputError("{}: holds something else ({}); choose an empty folder", folder_.string(),
                     error.what());
  }
}

void ReleaseWriter::inspect(const Tasks& tasks) {
  refuse_links(folder_);
  if (fs::exists(folder_ / kManifestName)) {
    finished_ = std::make_unique<Release>(folder_, tasks);
    earlier_draft_ = draft_of(finished_->manifest());
    for (const auto& [path, file] : finished_->files()) {
      if (file.is_asset()) earlier_assets_.push_back(path);
    }
    fs::remove_all(staging());  // left by a kill just after the manifest was written
  } else if (fs::exists(staging() / kStateName)) {
    const Json state = read_json(staging() / kStateName, kMaxManifestBytes);
    earlier_draft_ = state.at("draft");
    earlier_assets_ = state.at("assets");
  } else {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      if (entry.path() != staging()) throw DataError("{}", entry.path().filename().string());
    }
  }
}

fs::path ReleaseWriter::record_path(const std::string& shard) const {
  return staging() / fs::path(shard).filename() += kRecordExtension;
}

std::vector<std::string> ReleaseWriter::recorded_shards() const {
  std::vector<std::string> shards;
  for (const fs::directory_entry& entry : fs::directory_iterator(staging())) {
    if (entry.path().extension() == kRecordExtension) {
      shards.push_back(kShardFolder + entry.path().stem().string());
    }
  }
  return shards;
}

void ReleaseWriter::for_each_earlier_row(const std::function<void(const Row&)>& visit) const {
  if (finished_) {
    std::vector<Fault> unreadable;  // the caller has verified the release
    finished_->for_each_row(visit, unreadable);
  } else if (!earlier_draft_.is_null()) {
    for (const std::string& shard : recorded_shards()) {
      const ShardRecord done = record(shard).value_or(ShardRecord{});
      for (const Row& row : done.rows) visit(row);
    }
  }
}

std::optional<ShardRecord> ReleaseWriter::record(const std::string& shard) const {
  const fs::path path = record_path(shard);
  if (!fs::exists(path)) return std::nullopt;
  const Json stored = read_json(path, kMaxRecordBytes);
  ShardRecord record{.gaps = stored.at("gaps")};
  if (stored.contains("sha256")) record.file = {shard, stored.at("bytes"), stored["sha256"]};
  for (const std::string line : stored.at("rows")) {
    record.rows.push_back(Row::parse(line, path.string()));
  }
  return record;
}

// The record goes first, so that no shard is ever in the folder without one.
void ReleaseWriter::commit(const std::string& shard, const ShardRecord& record,
                           PendingFile* file) const {
  Json stored = record.file ? record.file->to_json() : Json::object();
  stored["gaps"] = record.gaps;
  stored["rows"] = Json::array();
  for (const Row& row : record.rows) stored["rows"].push_back(row.to_json().dump());
  write_file(record_path(shard), stored.dump(), staging());
  if (file != nullptr) file->commit();
}

void ReleaseWriter::reopen_finished() {
  ShardRecord open;
  const auto close = [&] {
    if (open.file) commit(open.file->path, open, nullptr);
    open = {};
  };
  for_each_earlier_row([&](const Row& row) {
    if (open.file && open.file->path != row.shard) close();
    open.file = finished_->files().at(row.shard);
    open.rows.push_back(row);
  });
  close();
}

void ReleaseWriter::drop_if_damaged(const std::string& shard) const {
  const std::optional<FileEntry> file = record(shard).value_or(ShardRecord{}).file;
  if (!file) return;
  if (fs::exists(folder_ / shard) && StoredFile(folder_, shard).sha256() == file->sha256) return;
  fs::remove(folder_ / shard);
  fs::remove(record_path(shard));
}

void ReleaseWriter::begin(Json draft, const Assets& assets, int workers) {
  draft_ = std::move(draft);
  fs::create_directory(staging());
  for (const fs::directory_entry& entry : fs::directory_iterator(staging())) {
    if (entry.path().extension() == ".tmp") fs::remove(entry.path());
  }
  if (finished_) reopen_finished();

  Json asset_paths = earlier_assets_;
  for (const auto& asset : assets) asset_paths.push_back(asset.first);
  std::sort(asset_paths.begin(), asset_paths.end());
  asset_paths.erase(std::unique(asset_paths.begin(), asset_paths.end()), asset_paths.end());
  write_file(staging() / kStateName, Json{{"draft", draft_}, {"assets", asset_paths}}.dump());
  sync_folder(staging());

  finished_.reset();
  for (const char* name : {kManifestName, kChecksumsName}) fs::remove(folder_ / name);
  fs::create_directory(folder_ / kShardFolder);
  sync_folder(folder_);
  const std::vector<std::string> shards = recorded_shards();
  parallel_for(shards.size(), workers, [&](size_t i) { drop_if_damaged(shards[i]); });
}

FileEntry ReleaseWriter::write(const std::string& path, std::string_view text) const {
  fs::create_directories((folder_ / path).parent_path());
  write_file(folder_ / path, text, staging());
  return {path, text.size(), sha256(text)};
}

Json ReleaseWriter::finish(const Task& task, const std::vector<std::string>& shards,
                           const Assets& assets, const Json& inherited_gaps) {
  const Stage stage("finish");
  Json manifest = draft_;
  Json& gaps = manifest["gaps"] = inherited_gaps;
  std::vector<FileEntry> files;
  Totals totals;
  std::deque<uint64_t> trajectories;
  PendingFile index(folder_ / kIndexName, staging());
  Sha256 index_hash;
  uint64_t index_bytes = 0;
  for (const std::string& shard : shards) {
    const ShardRecord done = record(shard).value();
    if (done.file) files.push_back(*done.file);
    for (const Json& gap : done.gaps) gaps.push_back(gap);
    std::string lines;
    for (const Row& row : done.rows) {
      totals.add(row);
      trajectories.push_back(derive_seed(row.trajectory));
      lines += row.to_json().dump() + "\n";
    }
    index.write(as_bytes(lines));
    index_hash.add(lines);
    index_bytes += lines.size();
  }
  std::ranges::sort(trajectories);
  if (std::ranges::adjacent_find(trajectories) != trajectories.end()) {
    throw DataError("two episodes have the same trajectory, so the release cannot be finished");
  }
  index.commit();
  files.push_back({kIndexName, index_bytes, index_hash.hex()});

  std::sort(gaps.begin(), gaps.end(),
            [](const Json& a, const Json& b) { return a.at("key") < b.at("key"); });
  for (const Json& gap : gaps) totals.add_gap(gap);
  manifest["totals"] = totals.to_json();
  for (const std::string& path : earlier_assets_) {
    if (is_plain_path(path) && !assets.contains(path)) fs::remove(folder_ / path);
  }
  for (const auto& [path, text] : assets) files.push_back(write(path, text));
  files.push_back(write(kCardName, format_card(manifest, task)));

  std::ranges::sort(files, {}, &FileEntry::path);
  for (const FileEntry& file : files) manifest["files"].push_back(file.to_json());
  const std::string text = manifest.dump(1) + "\n";
  if (text.size() > kMaxManifestBytes) throw Error("{} is too large", kManifestName);
  parse_manifest(text, kManifestName);  // never publish what cannot be read back
  files.push_back({kManifestName, text.size(), sha256(text)});
  write(kChecksumsName, format_checksums(files));

  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.is_directory()) sync_folder(entry.path());
  }
  sync_folder(folder_);
  write(kManifestName, text);
  sync_folder(folder_);
  fs::remove_all(staging());
  return manifest;
}

}  // namespace demoforge::dataset
