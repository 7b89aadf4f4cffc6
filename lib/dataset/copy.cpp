#include "demoforge/dataset/copy.h"

#include "demoforge/core/error.h"
#include "demoforge/core/memory_claim.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/fill.h"
#include "demoforge/dataset/verify.h"

namespace demoforge::dataset {
namespace {

Item fetch(Source source, Storage storage) {
  const Release& release = *source.release;
  Item item{*source.row};
  const MemoryClaim claim(item.row.bytes + item.row.raw_bytes);
  if (!release.is_foreign() && release.storage() == storage) {
    item.stored = release.read_stored(item.row);
    return item;
  }
  const Episode episode = release.read(item.row);
  item.row.describe(episode, release.task().summarize(episode));
  if (!release.is_foreign() && item.row.content_sha256 != source.row->content_sha256) {
    throw DataError("{}: the content differs from the index's hash", source.row->key);
  }
  item.stored = encode(episode, storage);
  item.row.describe(item.stored, storage);
  return item;
}

void require_apart(const std::vector<const Release*>& inputs, const fs::path& folder) {
  for (const Release* input : inputs) {
    const fs::path way = fs::weakly_canonical(fs::absolute(folder))
                             .lexically_relative(fs::canonical(input->folder()));
    if (*way.begin() != "..") {
      throw InputError("{}: the output must lie outside the input {}", folder.string(),
                       input->folder().string());
    }
  }
}

}  // namespace

void Copy::add(const Release& release, const Row& row) {
  std::vector<Source>& shard = shards[fs::path(row.shard).stem()];
  if (shard.size() == kMaxShardEpisodes) {
    throw InputError("{}: would hold over {} episodes", row.shard, kMaxShardEpisodes);
  }
  shard.push_back({&release, &row});
}

Json write_copy(const Copy& copy, const std::vector<const Release*>& inputs, const fs::path& folder,
                const Execution& execution) {
  require_apart(inputs, folder);
  const Task& task = inputs.front()->task();
  // The task outlives the writer, which therefore need not own it.
  ReleaseWriter writer(folder, {{std::shared_ptr<const Task>(), &task}});
  if (!writer.earlier_draft().is_null() && writer.earlier_draft() != copy.draft) {
    throw InputError("{}: holds another release, which differs in {}; choose an empty folder",
                     folder.string(),
                     shorten(join(describe_changes(writer.earlier_draft(), copy.draft)), 300));
  }
  if (const Release* finished = writer.finished()) {
    require_whole(*finished, execution.workers);
    return finished->manifest();
  }
  writer.begin(copy.draft, copy.assets, execution.workers);

  const Storage storage = Storage::from(copy.draft["output"]);
  std::vector<std::string> paths;
  std::vector<ShardJob> jobs;
  for (const auto& shard : copy.shards) {
    paths.push_back(fmt::format("{}{}{}", kShardFolder, shard.first, storage.extension()));
    const std::optional<ShardRecord> done = writer.record(paths.back());
    if (done && done->rows.size() == shard.second.size()) continue;
    jobs.push_back({paths.back(), shard.second.size(),
                    [&](size_t i) { return fetch(shard.second[i], storage); }});
  }
  fill_shards(writer, jobs, {storage, "copying"}, execution);
  return writer.finish(task, paths, copy.assets, copy.gaps);
}

}  // namespace demoforge::dataset
