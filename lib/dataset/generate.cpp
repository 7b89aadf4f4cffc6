#include "demoforge/dataset/generate.h"

#include <atomic>
#include <set>

#include "demoforge/core/text.h"
#include "demoforge/dataset/signature.h"
#include "demoforge/dataset/verify.h"

namespace demoforge::dataset {
namespace {

std::string describe_gaps(const Json& gaps) {
  constexpr size_t kMostShown = 10;
  std::string text = fmt::format("{} slot(s) ran out of attempts:\n", gaps.size());
  for (size_t i = 0; i < std::min(gaps.size(), kMostShown); ++i) {
    text += fmt::format("  {} ({}): {}\n", gaps[i]["key"].get<std::string>(),
                        gaps[i]["slot"].get<std::string>(), gaps[i]["rejections"].dump());
  }
  return text +
         "The other episodes are kept. Run again with a higher --set max_attempts=N, or with "
         "--set allow_gaps=true to finish without these.";
}

std::vector<std::string> keys_of(const Generator& generator, const PlannedShard& shard) {
  std::vector<std::string> keys;
  for (size_t i = 0; i < shard.slots; ++i) keys.push_back(generator.plan().key(shard.slot(i)));
  return keys;
}

std::string name_changes(Json before, Json after) {
  if (before.contains("pipeline") && before["pipeline"] != after["pipeline"]) {
    return join(describe_changes(before["pipeline"], after["pipeline"]));
  }
  return join(describe_changes(before, after));
}

// A change is safe when a fresh run would make each finished episode too, in the same shard.
bool keeps_finished_episodes(const Generator& generator, const Json& draft,
                             const ReleaseWriter& writer) {
  const Json& earlier = writer.earlier_draft();
  const bool same_bytes =
      earlier["output"] == draft["output"] && earlier["libraries"] == draft["libraries"] &&
      earlier["tool"]["generator_version"] == draft["tool"]["generator_version"];
  bool kept = true;
  std::string shard_path;
  std::set<std::string> keys;
  writer.for_each_earlier_row([&](const Row& row) {
    if (kept && row.shard != std::exchange(shard_path, row.shard)) {
      keys.clear();
      const auto shard =
          std::ranges::lower_bound(generator.shards(), row.shard, {}, &PlannedShard::path);
      if (shard != generator.shards().end() && shard->path == row.shard) {
        for (std::string& key : keys_of(generator, *shard)) keys.insert(std::move(key));
      }
    }
    kept = kept && same_bytes && keys.contains(row.key) && row.attempts <= generator.max_attempts();
  });
  return kept;
}

void require_safe_change(const Generator& generator, const Json& draft,
                         const ReleaseWriter& writer) {
  const Json& earlier = writer.earlier_draft();
  if (earlier.is_null() || earlier == draft) return;
  const std::string folder = writer.folder().string();
  if (!earlier.contains("pipeline")) {
    throw InputError("{}: holds a subset or a union; choose another folder", folder);
  }
  if (!keeps_finished_episodes(generator, draft, writer)) {
    throw InputError(
        "{}: holds episodes that this change would alter or drop: {}. Choose another folder, or "
        "undo the change",
        folder, name_changes(earlier, draft));
  }
  if (is_signed(writer.folder())) {
    throw InputError("{}: is signed, so this change is refused: {}", folder,
                     name_changes(earlier, draft));
  }
}

// Damaged shards can be made again. Any other changed file may be the user's own edit.
bool has_damaged_shards(const Release& release, int workers) {
  bool damaged = false;
  for (const Fault& fault : verify(release, {.workers = workers})) {
    if (fault.finding.check == kStrayCheck) continue;
    if (!fault.subject.starts_with(kShardFolder)) {
      throw DataError("{}: holds a release that was changed: {}", release.folder().string(),
                      fault.to_string());
    }
    damaged = true;
  }
  return damaged;
}

// What an earlier run left of one shard.
class Salvage {
 public:
  Salvage(const Generator& generator, const ReleaseWriter& writer, const std::string& shard) {
    ShardRecord record = writer.record(shard).value_or(ShardRecord{});
    for (Row& row : record.rows) rows_.emplace(row.key, row);
    for (Json& gap : record.gaps) {
      if (gap["attempts"] == generator.max_attempts()) gaps_.emplace(gap["key"], gap);
    }
    if (record.file) {
      reader_ = std::make_unique<ShardReader>(StoredFile(writer.folder(), shard),
                                              generator.storage().container);
    }
  }

  std::optional<Outcome> find(const std::string& key) const {
    if (const auto gap = gaps_.find(key); gap != gaps_.end()) return Gap{gap->second};
    const auto row = rows_.find(key);
    if (row == rows_.end()) return std::nullopt;
    return Item{row->second, read_checked(*reader_, row->second)};
  }

 private:
  std::map<std::string, Row> rows_;
  std::map<std::string, Json> gaps_;
  std::unique_ptr<ShardReader> reader_;
};

bool is_done(const Generator& generator, const ReleaseWriter& writer, const PlannedShard& shard) {
  const std::optional<ShardRecord> record = writer.record(shard.path);
  return record && record->gaps.empty() &&
         std::ranges::equal(record->rows, keys_of(generator, shard), {}, &Row::key);
}

void require_no_gaps(const Generator& generator, const ReleaseWriter& writer) {
  Json gaps = Json::array();
  for (const PlannedShard& shard : generator.shards()) {
    const ShardRecord record = writer.record(shard.path).value_or(ShardRecord{});
    gaps.insert(gaps.end(), record.gaps.begin(), record.gaps.end());
  }
  if (!gaps.empty()) throw ExhaustedSlots(std::move(gaps));
}

}  // namespace

ExhaustedSlots::ExhaustedSlots(Json gaps)
    : Error("{}", describe_gaps(gaps)), gaps_(std::move(gaps)) {}

Generated generate(const Generator& generator, const fs::path& folder, const Execution& execution) {
  const Pipeline& pipeline = generator.pipeline();
  const Json draft = generator.draft();
  ReleaseWriter writer(folder, {pipeline.task});
  require_safe_change(generator, draft, writer);
  if (const Release* finished = writer.finished()) {
    if (!has_damaged_shards(*finished, execution.workers) && writer.earlier_draft() == draft) {
      return {finished->manifest(), 0};
    }
  }
  writer.begin(draft, generator.plan().assets(), execution.workers);

  SharedCache<std::string, Salvage> salvages;
  std::atomic<uint64_t> new_episodes = 0;
  std::atomic<uint64_t> gaps = 0;
  const auto produce = [&](const PlannedShard& shard, size_t position) {
    const auto salvage = salvages.get(
        shard.path, [&] { return std::make_shared<Salvage>(generator, writer, shard.path); });
    std::optional<Outcome> outcome = salvage->find(generator.plan().key(shard.slot(position)));
    const bool is_new = !outcome;
    if (is_new) outcome = generator.produce(shard.slot(position));
    if (std::holds_alternative<Item>(*outcome)) {
      new_episodes += is_new ? 1 : 0;
    } else if (++gaps > kMaxGaps) {
      throw Error("over {} slots ran out of attempts; the pipeline cannot be solved", kMaxGaps);
    }
    return std::move(*outcome);
  };
  std::vector<std::string> paths;
  std::vector<ShardJob> jobs;
  for (const PlannedShard& shard : generator.shards()) {
    paths.push_back(shard.path);
    if (is_done(generator, writer, shard)) continue;
    jobs.push_back({shard.path, shard.slots, [&](size_t i) { return produce(shard, i); }});
  }
  fill_shards(writer, jobs, {generator.storage(), "generating"}, execution);
  if (gaps > 0 && pipeline.settings["allow_gaps"] == false) require_no_gaps(generator, writer);
  return {writer.finish(*pipeline.task, paths, generator.plan().assets()), new_episodes};
}

}  // namespace demoforge::dataset
