#include "demoforge/dataset/derive.h"

#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/copy.h"
#include "demoforge/dataset/verify.h"

namespace demoforge::dataset {
namespace {

using Inputs = std::vector<const Release*>;

// The draft of a subset or union. Its parents are named by hash, never by path.
Json draft_from_parents(const Inputs& parents, const Json& output, const Json& card) {
  Json draft = draft_manifest(parents.front()->task(), output, card);
  std::set<Json> entries;
  std::set<Json> origins;
  for (const Release* parent : parents) {
    const Json& manifest = parent->manifest();
    entries.insert(
        Json{{"name", manifest["release"]["name"]},
             {"content_sha256", manifest["totals"].value("content_sha256", "")},
             {"sha256sums_sha256", StoredFile(parent->folder(), kChecksumsName).sha256()}});
    for (const Json& origin : origins_of(manifest)) origins.insert(origin);
  }
  draft["parents"] = entries;
  draft["origins"] = origins;
  return draft;
}

// Those that a column of some row names.
Assets assets_in_use(const Copy& copy) {
  Assets assets;
  for (const auto& shard : copy.shards) {
    for (const auto& [release, row] : shard.second) {
      for (const Json& value : Json::parse(row->columns)) {
        if (!value.is_string() || assets.contains(value)) continue;
        const auto file = release->files().find(value);
        if (file != release->files().end() && file->second.is_asset()) {
          assets[value] = release->read_asset(value);
        }
      }
    }
  }
  return assets;
}

bool share_a_pipeline(const Inputs& inputs) {
  const Json& first = inputs.front()->manifest();
  return std::ranges::all_of(inputs, [&](const Release* input) {
    return input->manifest().contains("pipeline") && first.contains("pipeline") &&
           input->manifest()["pipeline"] == first["pipeline"];
  });
}

Json draft_of_parts(const Inputs& parts) {
  const auto common = [](const Release* part) {
    Json draft = draft_of(part->manifest());
    if (draft.contains("part")) draft["part"].erase("indices");
    return draft;
  };
  const auto whole = std::ranges::find_if(
      parts, [](const Release* part) { return !part->manifest().contains("part"); });
  Json draft = common(whole != parts.end() ? *whole : parts.front());
  std::set<uint64_t> indices;
  for (const Release* part : parts) {
    Json own = common(part);
    if (whole != parts.end()) own.erase("part");
    if (own != draft) {
      throw InputError("{}: does not fit the other parts: {}", part->folder().string(),
                       join(describe_changes(draft, own)));
    }
    if (!own.contains("part")) continue;
    for (const uint64_t index : part->manifest()["part"]["indices"]) indices.insert(index);
  }
  if (draft.contains("part") && indices.size() == draft["part"]["count"]) draft.erase("part");
  if (draft.contains("part")) draft["part"]["indices"] = indices;
  return draft;
}

// Parts of different pipelines are nearly always one job that was started with a mistyped setting.
void refuse_mixed_parts(const Inputs& inputs) {
  const Release* part = nullptr;
  for (const Release* input : inputs) {
    if (!input->manifest().contains("part")) continue;
    if (part != nullptr && part->manifest()["pipeline"] != input->manifest()["pipeline"]) {
      throw InputError(
          "{} and {} are parts of different pipelines: {}; merge each pipeline's parts first",
          part->folder().string(), input->folder().string(),
          join(describe_changes(part->manifest()["pipeline"], input->manifest()["pipeline"])));
    }
    part = input;
  }
}

// Takes each key once.
void add_distinct_episodes(Copy& copy, const Inputs& inputs,
                           const std::vector<std::vector<Row>>& rows) {
  std::map<std::string_view, const Row*> by_key;
  std::map<std::string_view, const Row*> by_trajectory;
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (const Row& row : rows[i]) {
      const auto [same_key, key_is_new] = by_key.emplace(row.key, &row);
      if (same_key->second->content_sha256 != row.content_sha256) {
        throw InputError("{}: two inputs hold different episodes under this key", row.key);
      }
      if (!key_is_new) continue;
      const auto [twin, is_new] = by_trajectory.emplace(row.trajectory, &row);
      if (!is_new && !row.trajectory.empty()) {
        throw InputError(
            "{} and {} are the same trajectory, so one would be a duplicate; their "
            "pipelines need different seeds",
            twin->second->key, row.key);
      }
      copy.add(*inputs[i], row);
    }
  }
  if (by_key.size() > kMaxEpisodes) throw InputError("over {} episodes in all", kMaxEpisodes);
}

}  // namespace

Json select(const Release& parent, const Selection& selection, const fs::path& folder,
            const Execution& execution) {
  require_whole(parent, execution.workers);
  const std::vector<Row> rows = parent.rows();
  std::vector<Row> matching;
  for (const Row& row : rows) {
    if (!selection.matches || selection.matches(row.to_json()))
      matching.push_back({.key = row.key});
  }
  std::set<std::string_view> chosen;
  for (const size_t i : sample_rows(matching, selection.count, selection.seed)) {
    chosen.insert(matching[i].key);
  }
  if (selection.count != kMaxEpisodes && chosen.size() < selection.count) {
    throw InputError("--count {}: only {} episodes match", selection.count, chosen.size());
  }

  Json output = parent.manifest()["output"];
  output.update(selection.output);
  Json card = parent.manifest()["release"];
  card.update(selection.release);
  Copy copy{.draft = draft_from_parents({&parent}, output, card)};
  copy.draft["selection"] = selection.description;
  for (const Row& row : rows) {
    if (chosen.contains(row.key) != selection.rest) copy.add(parent, row);
  }
  if (copy.shards.empty()) throw InputError("{}: no episode is selected", parent.folder().string());
  copy.assets = assets_in_use(copy);
  return write_copy(copy, {&parent}, folder, execution);
}

Json merge(const Inputs& inputs, const fs::path& folder, const Execution& execution) {
  Inputs sorted = inputs;
  std::ranges::sort(sorted, {}, [](const Release* input) {
    return std::tie(input->manifest()["totals"], input->manifest());
  });
  const Json& first = sorted.front()->manifest();
  std::vector<std::vector<Row>> rows;
  for (const Release* input : sorted) {
    if (input->manifest()["task"] != first["task"]) {
      throw InputError("{}: is of another task than {}", input->folder().string(),
                       sorted.front()->folder().string());
    }
    require_whole(*input, execution.workers);
    rows.push_back(input->rows());
  }

  Copy copy;
  add_distinct_episodes(copy, sorted, rows);
  if (share_a_pipeline(sorted)) {
    copy.draft = draft_of_parts(sorted);
    copy.assets = sorted.front()->assets();
    std::set<Json> gaps;
    for (const Release* part : sorted) {
      gaps.insert(part->manifest()["gaps"].begin(), part->manifest()["gaps"].end());
    }
    copy.gaps = gaps;
  } else {
    refuse_mixed_parts(sorted);
    // A card's line, the licence above all, holds for the union only if it holds for each input.
    Json card = first["release"];
    for (const Release* input : sorted) {
      for (const auto& line : card.items()) {
        if (line.value() != input->manifest()["release"][line.key()]) line.value() = "";
      }
    }
    copy.draft = draft_from_parents(sorted, first["output"], card);
    copy.assets = assets_in_use(copy);
  }
  return write_copy(copy, sorted, folder, execution);
}

}  // namespace demoforge::dataset
