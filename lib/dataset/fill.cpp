#include "demoforge/dataset/fill.h"

#include <deque>
#include <mutex>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/profile.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/verify.h"

namespace demoforge::dataset {
namespace {

// Whichever worker brings the next episode in order writes it, and any that were waiting.
class OrderedShard {
 public:
  OrderedShard(const ReleaseWriter& release, const ShardJob& job, const FillOptions& options)
      : release_(release), job_(job), options_(options) {}

  void deliver(size_t position, Outcome outcome) {
    std::unique_lock lock(mutex_);
    waiting_.emplace(position, std::move(outcome));
    if (std::exchange(writing_, true)) return;
    const Stage stage("write");
    while (auto next = waiting_.extract(written_)) {
      lock.unlock();
      write(next.mapped());  // if this throws, writing_ stays set and the shard is abandoned
      if (written_ + 1 == job_.slots) close();
      lock.lock();
      ++written_;
    }
    writing_ = false;
  }

 private:
  void write(Outcome& outcome) {
    if (const Gap* gap = std::get_if<Gap>(&outcome)) return record_.gaps.push_back(gap->entry);
    Item& item = std::get<Item>(outcome);
    if (!file_) {
      file_ = std::make_unique<PendingFile>(release_.folder() / job_.path, release_.staging());
      writer_ = make_shard_writer(options_.storage.container, *file_);
    }
    writer_->add(item.row.member, item.stored);
    item.row.shard = job_.path;
    record_.rows.push_back(std::move(item.row));
  }

  void close() {
    if (file_) {
      const std::string hash = writer_->finish();
      record_.file = {job_.path, fs::file_size(file_->temporary_path()), hash};
    }
    writer_.reset();
    release_.commit(job_.path, record_, options_.keep_files ? file_.get() : nullptr);
    file_.reset();
    record_ = {};
  }

  const ReleaseWriter& release_;
  const ShardJob& job_;
  const FillOptions& options_;
  std::mutex mutex_;
  std::map<size_t, Outcome> waiting_;
  size_t written_ = 0;
  bool writing_ = false;
  std::unique_ptr<PendingFile> file_;
  std::unique_ptr<ShardWriter> writer_;
  ShardRecord record_;
};

}  // namespace

void fill_shards(const ReleaseWriter& writer, const std::vector<ShardJob>& jobs,
                 const FillOptions& options, const Execution& execution) {
  std::deque<OrderedShard> shards;
  std::vector<size_t> ends;
  size_t total = 0;
  for (const ShardJob& job : jobs) {
    shards.emplace_back(writer, job, options);
    ends.push_back(total += job.slots);
  }
  Progress progress(options.label, total, execution.show_progress);
  parallel_for(total, execution.workers, [&](size_t slot) {
    const size_t shard = std::ranges::upper_bound(ends, slot) - ends.begin();
    const size_t position = slot + jobs[shard].slots - ends[shard];
    shards[shard].deliver(position, jobs[shard].produce(position));
    progress.advance();
  });
}

Json write_release(const FixedRelease& release, const fs::path& folder,
                   const Execution& execution) {
  ReleaseWriter writer(folder, {release.task});
  if (!writer.earlier_draft().is_null() && writer.earlier_draft() != release.draft) {
    throw InputError("{}: holds another release, which differs in {}; choose an empty folder",
                     folder.string(),
                     shorten(join(describe_changes(writer.earlier_draft(), release.draft)), 300));
  }
  if (const Release* finished = writer.finished()) {
    require_whole(*finished, execution.workers);
    return finished->manifest();
  }
  writer.begin(release.draft, release.assets, execution.workers);
  std::vector<std::string> paths;
  std::vector<ShardJob> jobs;
  for (const ShardJob& shard : release.shards) {
    paths.push_back(shard.path);
    const std::optional<ShardRecord> done = writer.record(shard.path);
    if (!done || done->rows.size() != shard.slots) jobs.push_back(shard);
  }
  fill_shards(writer, jobs, {Storage::from(release.draft["output"]), "writing"}, execution);
  return writer.finish(*release.task, paths, release.assets, release.gaps);
}

}  // namespace demoforge::dataset
