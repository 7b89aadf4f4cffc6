#include "demoforge/dataset/copy.h"

#include "demoforge/core/error.h"
#include "demoforge/core/memory_claim.h"
#include "demoforge/dataset/fill.h"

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

}  // namespace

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
  const Storage storage = Storage::from(copy.draft["output"]);
  FixedRelease release{inputs.front()->shared_task(), copy.draft, copy.assets, {}, copy.gaps};
  for (const auto& shard : copy.shards) {
    release.shards.push_back({fmt::format("{}{}{}", kShardFolder, shard.first, storage.extension()),
                              shard.second.size(),
                              [&](size_t i) { return fetch(shard.second[i], storage); }});
  }
  return write_release(release, folder, execution);
}

}  // namespace demoforge::dataset
