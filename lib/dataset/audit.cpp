#include "demoforge/dataset/audit.h"

#include <set>
#include <unordered_map>

#include "demoforge/core/error.h"
#include "demoforge/core/memory_claim.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/statistics.h"
#include "demoforge/dataset/verify.h"

namespace demoforge::dataset {
namespace {

class Auditor {
 public:
  Auditor(const Release& release, const AuditOptions& options) : release_(release) {
    ReplayContext context = {.read_asset = release.asset_reader(),
                             .other_engine = options.other_engine,
                             .font = options.font};
    for (const Json& origin : origins_of(release.manifest())) {
      const Json pipeline = origin.value("pipeline", Json::object());
      may_hold_failures_ |= pipeline.value("keep", Json()) != "successes";
      context.pipelines.push_back(pipeline);
    }
    replayer_ = release.task().replayer(std::move(context));
  }

  // Replaces the row's trajectory with the episode's own.
  Replay check(Row& row) const {
    const MemoryClaim claim(row.bytes + row.raw_bytes);
    std::vector<Finding> failed;
    Replay replay;
    const char* stage = "storage";
    try {
      const StoredEpisode stored = release_.shard(row.shard)->read(row.member, row.bytes);
      if (Sha256().add(stored.bytes).hex() != row.sha256 || stored.bytes.size() != row.bytes) {
        failed.push_back({"hash", "the SHA-256 or size differs from the index's"});
      }
      const Episode episode = release_.decode(stored, row);
      stage = "shapes";
      const Summary summary = release_.task().summarize(episode);
      replay = replayer_->replay(episode);
      if (!summary.success && !may_hold_failures_) {
        replay.failed.push_back({"success", "a failure, where the pipeline keeps only successes"});
      }
      compare_with_index(row, episode, summary, replay.failed);
      replay.measures["steps"] = static_cast<double>(summary.steps);
      row.trajectory = summary.trajectory;
    } catch (const DataError& error) {
      failed.push_back({stage, error.what()});
    }
    replay.failed.insert(replay.failed.begin(), failed.begin(), failed.end());
    return replay;
  }

  // A loader that walks the shard must meet no episode that the index hides from the audit.
  std::vector<Fault> check_members(const std::string& shard,
                                   const std::vector<const Row*>& rows) const {
    std::vector<Fault> faults;
    try {
      const auto reader = release_.shard(shard);
      if (const auto& fault = reader->listing().fault)
        faults.push_back({shard, {"storage", *fault}});
      std::set<std::string_view> indexed;
      for (const Row* row : rows) indexed.insert(row->member);
      for (const auto& member : reader->listing().members) {
        if (indexed.contains(member.first)) continue;
        faults.push_back({member.first, {kStrayCheck, "in " + shard + ", but not in the index"}});
      }
    } catch (const DataError& error) {
      faults.push_back({shard, {"storage", error.what()}});
    }
    return faults;
  }

 private:
  void compare_with_index(const Row& row, const Episode& episode, const Summary& summary,
                          std::vector<Finding>& failed) const {
    Row found = row;
    found.describe(episode, summary);
    if (release_.is_foreign()) {  // such an index has no hashes of content
      found.content_sha256 = row.content_sha256;
      found.trajectory = row.trajectory;
      found.raw_bytes = row.raw_bytes;
    } else {
      found.member = release_.storage().member_name(found.key);
    }
    const std::vector<std::string> changes = describe_changes(row.to_json(), found.to_json());
    if (!changes.empty()) failed.push_back({"index", "differs from its row: " + join(changes)});
  }

  const Release& release_;
  std::unique_ptr<Replayer> replayer_;
  bool may_hold_failures_ = false;
};

void add_replay(Audit& audit, const Replay& replay) {
  ++audit.episodes;
  if (replay.max_state_error) {
    ++audit.replayed;
    audit.max_state_error = std::max(audit.max_state_error, *replay.max_state_error);
  }
  for (const Finding& skip : replay.skipped) ++audit.skipped[{skip.check, skip.detail}];
  for (const auto& [name, value] : replay.measures) audit.measures[name].push_back(value);
  for (const auto& [name, value] : replay.on_other_engine) {
    audit.on_other_engine[name].push_back(value);
  }
}

void find_duplicates(const std::vector<Row>& rows, std::vector<Fault>& faults) {
  std::unordered_map<std::string_view, const Row*> first_with;
  for (const Row& row : rows) {
    const auto [first, is_new] = first_with.emplace(row.trajectory, &row);
    if (is_new || row.trajectory.empty()) continue;
    faults.push_back({row.key, {"duplicate", "the same trajectory as " + first->second->key}});
  }
}

Json summarize_each(const std::map<std::string, std::vector<double>>& measures) {
  Json summaries = Json::object();
  for (const auto& [name, values] : measures) summaries[name] = summarize_values(values);
  return summaries;
}

}  // namespace

Json Audit::to_json() const {
  Json report = {{"ok", failed.empty()},
                 {"listed", listed},
                 {"episodes", episodes},
                 {"replayed", replayed},
                 {"steps", steps},
                 {"max_state_error", max_state_error},
                 {"measures", summarize_each(measures)},
                 {"failed", Json::array()},
                 {"skipped", Json::array()}};
  if (!on_other_engine.empty()) report["on_other_engine"] = summarize_each(on_other_engine);
  for (const Fault& fault : failed) report["failed"].push_back(fault.to_json());
  for (const auto& [why, count] : skipped) {
    report["skipped"].push_back(
        {{"check", why.first}, {"reason", why.second}, {"episodes", count}});
  }
  return report;
}

Audit audit(const Release& release, const AuditOptions& options) {
  const Auditor auditor(release, options);
  const bool checks_whole = options.part.index == 0;
  Audit result;
  if (checks_whole)
    result.failed = verify(release, {options.execution.workers, options.trusted_key});
  std::vector<Row> rows;
  std::vector<Fault> already_reported;
  release.for_each_row([&](Row row) { rows.push_back(std::move(row)); }, already_reported);
  result.listed = rows.size();

  std::vector<size_t> chosen = sample_rows(rows, options.sample, options.sample_seed);
  std::ranges::stable_sort(chosen, {}, [&](size_t i) { return std::string_view(rows[i].shard); });
  std::map<std::string, std::vector<const Row*>> rows_by_shard;
  for (const Row& row : rows) rows_by_shard[row.shard].push_back(&row);
  std::set<std::string> own_shards;
  size_t turn = 0;
  for (const auto& shard : rows_by_shard) {
    if (turn++ % options.part.count == options.part.index) own_shards.insert(shard.first);
  }
  std::erase_if(chosen, [&](size_t i) { return !own_shards.contains(rows[i].shard); });

  std::mutex mutex;
  std::map<size_t, std::vector<Fault>> faults_in_order;
  Progress progress("replaying", chosen.size(), options.execution.show_progress);
  parallel_for(chosen.size(), options.execution.workers, [&](size_t i) {
    Row& row = rows[chosen[i]];
    std::vector<Fault> faults;
    if (i == 0 || rows[chosen[i - 1]].shard != row.shard) {
      faults = auditor.check_members(row.shard, rows_by_shard.at(row.shard));
    }
    const Replay replay = auditor.check(row);
    for (const Finding& finding : replay.failed) faults.push_back({row.key, finding});
    progress.advance();
    const std::lock_guard lock(mutex);
    add_replay(result, replay);
    result.steps += row.steps;
    if (!faults.empty()) faults_in_order[i] = std::move(faults);
  });
  for (const auto& [order, faults] : faults_in_order) {
    result.failed.insert(result.failed.end(), faults.begin(), faults.end());
  }
  if (checks_whole) find_duplicates(rows, result.failed);
  return result;
}

}  // namespace demoforge::dataset
