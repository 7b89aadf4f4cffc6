#include "demoforge/dataset/verify.h"

#include <set>
#include <unordered_set>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/signature.h"
#include "demoforge/dataset/totals.h"

namespace demoforge::dataset {
namespace {

void check_file(const fs::path& folder, const FileEntry& entry, std::vector<Fault>& faults) {
  try {
    const StoredFile file(folder, entry.path);
    if (entry.bytes && file.size() != *entry.bytes) {
      faults.push_back(
          {entry.path,
           {"size", fmt::format("{} bytes where {} are recorded{}", file.size(), *entry.bytes,
                                file.size() < *entry.bytes ? ": truncated" : "")}});
    } else if (file.sha256() != entry.sha256) {
      faults.push_back({entry.path, {"hash", "the SHA-256 differs from the recorded one"}});
    }
  } catch (const DataError& error) {
    faults.push_back({entry.path, {"missing", error.what()}});
  }
}

// The manifest and SHA256SUMS vouch for each other, so a difference may lie in either.
void check_checksums(const Release& release, std::vector<Fault>& faults) {
  std::vector<FileEntry> files = files_of(release.manifest());
  const std::string own_hash = sha256(release.manifest_text());
  files.push_back({kManifestName, {}, own_hash});
  try {
    const std::string text =
        StoredFile(release.folder(), kChecksumsName).read_text(kMaxManifestBytes);
    if (text == format_checksums(files)) return;
    const bool vouches = text.find(own_hash) != std::string::npos;
    faults.push_back({vouches ? kChecksumsName : kManifestName,
                      {"hash", fmt::format("{} and {} disagree", kManifestName, kChecksumsName)}});
  } catch (const DataError& error) {
    faults.push_back({kChecksumsName, {"missing", error.what()}});
  }
}

void check_index(const Release& release, std::vector<Fault>& faults) {
  Totals totals;
  std::unordered_set<std::string> keys;
  std::set<std::string> shards;
  release.for_each_row(
      [&](const Row& row) {
        totals.add(row);
        if (!keys.insert(ascii_lower(row.key)).second) {
          faults.push_back({row.key, {"duplicate", "the key is in the index twice"}});
        }
        const auto file = release.files().find(row.shard);
        if (file == release.files().end() || !file->second.is_shard()) {
          faults.push_back({row.key, {"index", "no such shard: " + shorten(row.shard)}});
        }
        shards.insert(row.shard);
      },
      faults);
  if (!faults.empty()) return;  // the rest would only repeat them

  for (const auto& [path, file] : release.files()) {
    if (file.is_shard() && !shards.contains(path)) {
      faults.push_back({path, {"index", "the index lists no episode of this shard"}});
    }
  }
  for (const Json& gap : release.manifest()["gaps"]) totals.add_gap(gap);
  const Json& recorded = release.manifest()["totals"];
  const Json counted = totals.to_json();
  for (const auto& total : recorded.items()) {
    if (total.value() == counted[total.key()]) continue;
    faults.push_back({release.is_foreign() ? kIndexName : kManifestName,
                      {"totals", fmt::format("{} is recorded as {}, but the index gives {}",
                                             total.key(), shorten(total.value().dump()),
                                             shorten(counted[total.key()].dump()))}});
  }
}

void find_strays(const Release& release, std::vector<Fault>& faults) {
  std::set<std::string> expected = {kChecksumsName, kManifestName, kSignatureName, kSignerName};
  std::set<std::string> folders = {fs::path(kShardFolder).parent_path()};
  for (const auto& file : release.files()) {
    expected.insert(file.first);
    folders.insert(fs::path(file.first).parent_path());
  }
  std::set<std::string> strays;
  for (auto entry = fs::recursive_directory_iterator(release.folder());
       entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string path = entry->path().lexically_relative(release.folder());
    if (folders.contains(path) && entry->symlink_status().type() == fs::file_type::directory) {
      continue;
    }
    entry.disable_recursion_pending();
    // Other tools do not list every file, such as their README.
    const bool is_ours_to_judge = !release.is_foreign() || path.starts_with(kShardFolder);
    const bool is_gits = path == ".git" || path == ".gitattributes";  // as a hub adds
    if (is_ours_to_judge && !is_gits && !expected.contains(path)) strays.insert(printable(path));
  }
  for (const std::string& path : strays) {
    faults.push_back({path, {kStrayCheck, "not a file of this release"}});
  }
}

}  // namespace

std::vector<Fault> verify(const Release& release, const VerifyOptions& options) {
  const std::optional<Fault> signature = check_signature(release, options.trusted_key);
  const std::vector<FileEntry> files = files_of(release.manifest());
  // The index takes longest, so it starts first.
  std::vector<std::vector<Fault>> found(files.size() + 1);
  parallel_for(found.size(), options.workers, [&](size_t job) {
    if (job == 0) return check_index(release, found.back());
    check_file(release.folder(), files[job - 1], found[job - 1]);
  });

  std::vector<Fault> faults;
  if (!release.is_foreign()) check_checksums(release, faults);
  for (const std::vector<Fault>& some : found)
    faults.insert(faults.end(), some.begin(), some.end());
  find_strays(release, faults);
  if (signature) faults.push_back(*signature);
  return faults;
}

void require_whole(const Release& release, int workers, std::string_view ignored) {
  for (const Fault& fault : verify(release, {.workers = workers})) {
    if (fault.finding.check == kStrayCheck || fault.finding.check == ignored) continue;
    throw DataError("{}: {}", release.folder().string(), fault.to_string());
  }
}

}  // namespace demoforge::dataset
