#include "demoforge/learn/push/demonstrations.h"

#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/memory_claim.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/statistics.h"
#include "demoforge/dataset/verify.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/push/checks.h"
#include "demoforge/push/renderer.h"

namespace demoforge::learn {
namespace {

constexpr int kDefaultImageSize = 96;
constexpr auto kFrameCodec = dataset::Codec::kZstd;

class Loader {
 public:
  Loader(bool with_frames, const Execution& execution)
      : with_frames_(with_frames), execution_(execution) {}

  void add(const dataset::Release& release) {
    dataset::require_whole(release, execution_.workers);
    if (release.is_foreign())
      throw InputError("is in another tool's layout; convert it with select");
    if (release.task().name() != "push") throw InputError("is not of the task push");
    if (release.manifest().contains("part"))
      throw InputError("is only a part; merge the parts first");
    for (const auto& [path, text] : release.assets()) {
      shapes_[path] = std::make_shared<push::Shape>(glyph::parse_body_file(text, path));
      result_.bodies[path] = text;
    }
    const std::vector<dataset::Row> rows = release.rows();
    std::vector<Demonstration> episodes(rows.size());
    Progress progress("loading", rows.size(), execution_.show_progress);
    parallel_for(rows.size(), execution_.workers, [&](size_t i) {
      const MemoryClaim claim(rows[i].bytes + rows[i].raw_bytes);
      const dataset::Episode episode = release.read(rows[i], with_frames_ ? "" : push::kImagesName);
      episodes[i] = convert(push::Record(episode), rows[i].key);
      progress.advance();
    });
    // By key, so that the container and the sharding make no difference to training.
    for (size_t i = 0; i < rows.size(); ++i) by_key_.emplace(rows[i].key, std::move(episodes[i]));
    const Json& manifest = release.manifest();
    result_.data.push_back({{"name", manifest["release"]["name"]},
                            {"content_sha256", manifest["totals"]["content_sha256"]},
                            {"episodes", rows.size()}});
  }

  Demonstrations finish() {
    if (by_key_.empty()) throw InputError("--data: there is no episode to train on");
    std::set<char32_t> characters;
    std::vector<double> lengths;
    for (auto& [key, episode] : by_key_) {
      characters.insert(episode.character);
      lengths.push_back(static_cast<double>(episode.targets.size()));
      result_.episodes.push_back(std::move(episode));
    }
    std::ranges::stable_sort(result_.episodes, {}, &Demonstration::body_path);
    std::sort(result_.data.begin(), result_.data.end());
    if (with_frames_ && result_.image_size == 0) result_.image_size = kDefaultImageSize;
    result_.pusher_radius_px = rules_["physics"]["pusher_radius_px"];
    result_.setup = {
        {"characters", encode_utf8(std::u32string(characters.begin(), characters.end()))},
        {"image_size", result_.image_size},
        {"rules", rules_},
        {"bodies", Json::array()},
        {"p95_steps", dataset::summarize_values(lengths)["p95"].get<int64_t>()}};
    for (const auto& body : result_.bodies) result_.setup["bodies"].push_back(body.first);
    return std::move(result_);
  }

 private:
  Demonstration convert(const push::Record& record, const std::string& key) {
    push::Findings failed;
    if (!push::check_arrays(record, failed)) throw DataError("{}: {}", key, failed.back().detail);
    note_settings(record);
    const auto targets = record.labels.empty() ? record.actions : record.labels;
    Demonstration episode = {
        .character = record.character,
        .body_path = record.metadata.value("body", ""),
        .start = record.start,
        .observations = {record.observations.begin(), record.observations.end()},
        .targets = {targets.begin(), targets.end()}};
    if (const auto found = shapes_.find(episode.body_path); found != shapes_.end()) {
      episode.shape = found->second;
    } else if (!episode.body_path.empty() || (with_frames_ && record.images.empty())) {
      throw DataError("{}: its body is not in the release", key);
    }
    if (record.images.empty()) return episode;
    failed.clear();
    if (episode.shape) push::check_frames(record, episode.shape->body, failed);
    for (size_t step = 0; (!episode.shape || !failed.empty()) && step < record.steps(); ++step) {
      append_compressed(episode.frames.emplace_back(), kFrameCodec, record.frame(step));
    }
    return episode;
  }

  // A policy is scored in one world, so its data may not come from several.
  void note_settings(const push::Record& record) {
    Json rules = record.metadata["rules"];
    rules.update({{"max_steps", 2400}, {"success_coverage", 0.95}});
    const std::lock_guard lock(mutex_);
    if (rules_.is_null()) rules_ = rules;
    if (rules_ != rules) {
      throw InputError("its physics differ from those of other episodes: {}",
                       join(describe_changes(rules_, rules)));
    }
    if (result_.image_size == 0) result_.image_size = record.image_size;
    if (record.image_size != 0 && record.image_size != result_.image_size) {
      throw InputError("holds frames of {} px, where others are {} px", record.image_size,
                       result_.image_size);
    }
  }

  bool with_frames_;
  Execution execution_;
  std::mutex mutex_;
  Json rules_;
  std::map<std::string, std::shared_ptr<const push::Shape>> shapes_;
  std::map<std::string, Demonstration> by_key_;
  Demonstrations result_;
};

}  // namespace

Demonstrations Demonstrations::load(const std::vector<std::string>& folders, bool with_frames,
                                    const dataset::Tasks& tasks, const Execution& execution) {
  Loader loader(with_frames, execution);
  for (const std::string& folder : folders) {
    const dataset::Release release(folder, tasks);
    try {
      loader.add(release);
    } catch (const InputError& error) {
      throw InputError("{}: {}", folder, error.what());
    }
  }
  return loader.finish();
}

void Demonstrations::frame(const Demonstration& episode, size_t step,
                           std::span<uint8_t> pixels) const {
  if (episode.frames.empty()) {
    push::Renderer(episode.shape->body, pusher_radius_px, image_size)
        .draw(episode.observations[step], pixels);
  } else {
    std::ranges::copy(decompress(kFrameCodec, episode.frames[step], pixels.size()), pixels.begin());
  }
}

}  // namespace demoforge::learn
