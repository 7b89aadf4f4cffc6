#include "demoforge/learn/push/demonstrations.h"

#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/statistics.h"
#include "demoforge/learn/data.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/checks.h"
#include "demoforge/push/renderer.h"
#include "demoforge/push/rules.h"

namespace demoforge::learn {
namespace {

constexpr auto kFrameCodec = dataset::Codec::kZstd;

class Loader {
 public:
  Loader(bool with_frames, const Execution& execution)
      : with_frames_(with_frames), execution_(execution) {}

  void add(const dataset::Release& release) {
    dataset::Assets bodies = release.assets();
    shapes_.merge(push::parse_shapes(bodies));
    result_.bodies.merge(bodies);
    const auto convert_episode = [&](const std::string& key, const dataset::Episode& episode) {
      return convert(push::Record(episode), key);
    };
    load_episodes(release, execution_, by_key_, convert_episode,
                  with_frames_ ? "" : push::kImagesName);
  }

  Demonstrations finish(Json data) {
    result_.data = std::move(data);
    std::set<char32_t> characters;
    std::vector<double> lengths;
    for (auto& [key, episode] : by_key_) {
      characters.insert(episode.character);
      lengths.push_back(static_cast<double>(episode.targets.size()));
      result_.episodes.push_back(std::move(episode));
    }
    std::ranges::stable_sort(result_.episodes, {}, &Demonstration::body_path);
    if (with_frames_ && result_.image_size == 0) result_.image_size = push::kDefaultImageSize;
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
    push::require_safe(record);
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
    push::Findings failed;
    if (episode.shape) push::check_frames(record, episode.shape->body, failed);
    for (size_t step = 0; (!episode.shape || !failed.empty()) && step < record.steps(); ++step) {
      append_compressed(episode.frames.emplace_back(), kFrameCodec, record.frame(step));
    }
    return episode;
  }

  // A policy is scored in one world, so its data may not come from several.
  void note_settings(const push::Record& record) {
    Json rules = record.metadata["rules"];
    for (const char* key : {"max_steps", "success_coverage"}) rules[key] = defaults_.at(key);
    const std::lock_guard lock(mutex_);
    if (rules_.is_null()) rules_ = rules;
    if (const auto change = push::describe_other_world(rules_, rules)) {
      throw InputError("its physics differ from those of other episodes: {}", *change);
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
  const Json defaults_ = push::default_push_table();
  Json rules_;
  push::Shapes shapes_;
  std::map<std::string, Demonstration> by_key_;
  Demonstrations result_;
};

}  // namespace

Demonstrations Demonstrations::load(const std::vector<std::string>& folders, bool with_frames,
                                    const dataset::Tasks& tasks, const Execution& execution) {
  Loader loader(with_frames, execution);
  return loader.finish(for_each_release(folders, "push", tasks, execution.workers,
                                        [&](const auto& release) { loader.add(release); }));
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
