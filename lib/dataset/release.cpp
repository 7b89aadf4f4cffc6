#include "demoforge/dataset/release.h"

#include "demoforge/core/error.h"
#include "demoforge/core/memory_claim.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/random.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {
namespace {

[[noreturn]] void refuse_folder(const fs::path& folder) {
  if (is_present(folder / kStagingName)) {
    throw DataError("{}: missing: this release is unfinished; run the same command to finish it",
                    kManifestName);
  }
  if (is_present(folder / kChecksumsName) || is_present(folder / kIndexName)) {
    throw DataError("{}: missing", kManifestName);
  }
  throw InputError("{}: not a release: it has no {}", folder.string(), kManifestName);
}

}  // namespace

Json Fault::to_json() const {
  Json entry = {{"key", subject}, {"check", finding.check}, {"detail", printable(finding.detail)}};
  if (finding.step) entry["step"] = *finding.step;
  return entry;
}

std::string Fault::to_string() const {
  return fmt::format("{}: {}{}: {}", subject, finding.check,
                     finding.step ? fmt::format(" at step {}", *finding.step) : "", finding.detail);
}

Release::Release(fs::path folder, const Tasks& tasks) : folder_(std::move(folder)) {
  if (!fs::is_directory(folder_)) throw InputError("{}: no such folder", folder_.string());
  if (is_present(folder_ / kManifestName)) {
    manifest_text_ = StoredFile(folder_, kManifestName).read_text(kMaxManifestBytes);
    manifest_ = parse_manifest(manifest_text_, kManifestName);
  } else {
    for (const auto& task : tasks) {
      if (!foreign_) foreign_ = task->open_foreign(folder_);
    }
    if (!foreign_) refuse_folder(folder_);
    manifest_ = foreign_->manifest;
  }
  try {
    task_ = find_task(tasks, manifest_["task"], kManifestName);
  } catch (const InputError& error) {
    throw DataError("{}", error.what());
  }
  for (const FileEntry& file : files_of(manifest_)) files_[file.path] = file;
  storage_ = Storage::from(manifest_["output"]);
}

const FileEntry& Release::entry(const std::string& path) const {
  const auto found = files_.find(path);
  if (found == files_.end()) throw DataError("{}: not a file of this release", shorten(path));
  return found->second;
}

std::vector<Row> Release::rows() const {
  if (StoredFile(folder_, kIndexName).sha256() != entry(kIndexName).sha256) {
    throw DataError("{}: the SHA-256 differs from the recorded one", kIndexName);
  }
  std::vector<Row> all;
  std::vector<Fault> faults;
  for_each_row([&](Row row) { all.push_back(std::move(row)); }, faults);
  if (!faults.empty()) throw DataError("{}", faults.front().finding.detail);
  return all;
}

void Release::for_each_row(const std::function<void(Row)>& visit,
                           std::vector<Fault>& faults) const {
  constexpr size_t kMaxBadLines = 100;
  if (foreign_) {
    for (const Row& row : foreign_->rows) visit(row);
    return;
  }
  size_t bad_lines = 0;
  try {
    for_each_line(StoredFile(folder_, kIndexName), kMaxRowBytes, kMaxEpisodes,
                  [&](std::string_view line, const std::string& source) {
                    try {
                      visit(Row::parse(line, source));
                    } catch (const DataError& error) {
                      if (++bad_lines == kMaxBadLines) throw;
                      faults.push_back({kIndexName, {"index", error.what()}});
                    }
                  });
  } catch (const DataError& error) {
    faults.push_back({kIndexName, {"index", error.what()}});
  }
}

std::string Release::read_asset(const std::string& path) const {
  const FileEntry& file = entry(path);
  std::string text = StoredFile(folder_, path).read_text(kMaxAssetBytes);
  if (sha256(text) != file.sha256) {
    throw DataError("{}: the SHA-256 differs from the recorded one", path);
  }
  return text;
}

Assets Release::assets() const {
  Assets all;
  uint64_t bytes = 0;
  for (const auto& [path, file] : files_) {
    if (file.is_asset()) bytes += (all[path] = read_asset(path)).size();
    if (bytes > kGiB) throw DataError("{}: the assets pass the limit of {} bytes", path, kGiB);
  }
  return all;
}

std::shared_ptr<const ShardReader> Release::shard(const std::string& path) const {
  return shards_.get(path, [&] {
    return std::make_shared<ShardReader>(StoredFile(folder_, entry(path).path), storage_.container);
  });
}

StoredEpisode Release::read_stored(const Row& row) const {
  return read_checked(*shard(row.shard), row);
}

Episode Release::read(const Row& row, const std::string& skipped_array) const {
  const StoredEpisode stored = read_stored(row);
  try {
    return decode(stored, row, skipped_array);
  } catch (const DataError& error) {
    throw DataError("{}: {}", row.key, error.what());
  }
}

void Release::for_each_episode(const Execution& execution, const std::string& skipped_array,
                               const std::function<void(const Row&, const Episode&)>& visit) const {
  const std::vector<Row> all = rows();
  Progress progress("loading", all.size(), execution.show_progress);
  parallel_for(all.size(), execution.workers, [&](size_t i) {
    const MemoryClaim claim(all[i].bytes + all[i].raw_bytes);
    visit(all[i], read(all[i], skipped_array));
    progress.advance();
  });
}

Episode Release::decode(const StoredEpisode& stored, const Row& row,
                        const std::string& skipped_array) const {
  Episode episode = dataset::decode(stored, {row.raw_bytes, skipped_array});
  if (foreign_) foreign_->adapt(episode, row);
  return episode;
}

StoredEpisode read_checked(const ShardReader& shard, const Row& row) {
  try {
    StoredEpisode stored = shard.read(row.member, row.bytes);
    if (Sha256().add(stored.bytes).hex() != row.sha256) {
      throw DataError("the SHA-256 differs from the index's");
    }
    return stored;
  } catch (const DataError& error) {
    throw DataError("{}: {}: {}", row.shard, row.key, error.what());
  }
}

std::vector<size_t> sample_rows(const std::vector<Row>& rows, size_t count, uint64_t seed) {
  std::vector<std::pair<uint64_t, size_t>> draws;
  for (size_t i = 0; i < rows.size(); ++i) {
    draws.emplace_back(
        count < rows.size() ? derive_seed(fmt::format("{} {}", seed, rows[i].key)) : 0, i);
  }
  std::ranges::sort(draws);
  draws.resize(std::min(count, draws.size()));
  std::vector<size_t> chosen;
  for (const auto& draw : draws) chosen.push_back(draw.second);
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace demoforge::dataset
