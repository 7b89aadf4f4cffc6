#include "demoforge/learn/push/sampler.h"

#include <numeric>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"

namespace demoforge::learn {
namespace {

constexpr float kTableUnitsPerOne = 4096;
constexpr size_t kSituationsPerPose = 16;

std::span<uint8_t> add_frames(Batch& batch, const std::string& name, std::vector<uint64_t> shape,
                              uint64_t image_size) {
  shape.insert(shape.end(), {image_size, image_size, 3});
  return (batch[name] = dataset::Array::allocate({dataset::Dtype::kUint8, std::move(shape)})).bytes;
}

}  // namespace

Sampler::Sampler(const Demonstrations& data, const Design& design, bool by_episode, int workers)
    : data_(data),
      design_(design),
      by_episode_(by_episode),
      feature_count_(design.shape().features),
      first_steps_{0} {
  std::vector<size_t> body_starts;
  for (size_t i = 0; i < data.episodes.size(); ++i) {
    const Demonstration& episode = data.episodes[i];
    if (design.uses_outline() && !episode.shape) {
      throw InputError("model.inputs: imported episodes store no outline");
    }
    first_steps_.push_back(first_steps_.back() + episode.targets.size());
    letters_.push_back(design.letter_of(episode.character));
    if (i == 0 || episode.shape != data.episodes[i - 1].shape) body_starts.push_back(i);
  }
  if (!design.is_mixture()) return;
  body_starts.push_back(data.episodes.size());
  table_.resize(first_steps_.back() * feature_count_);
  parallel_for(body_starts.size() - 1, workers,
               [&](size_t body) { tabulate(body_starts[body], body_starts[body + 1]); });
}

void Sampler::tabulate(size_t first_episode, size_t end_episode) {
  std::unique_ptr<Outline> outline;
  if (design_.uses_outline()) {
    outline =
        std::make_unique<Outline>(*data_.episodes[first_episode].shape, data_.pusher_radius_px);
  }
  std::vector<float> features;
  for (size_t episode = first_episode; episode < end_episode; ++episode) {
    features.clear();
    for (size_t step = 0; step < data_.episodes[episode].targets.size(); ++step) {
      design_.encoding().add_features(situation({episode, step}, outline.get()), features);
    }
    std::ranges::transform(
        features, &table_[first_steps_[episode] * feature_count_],
        [](float value) { return static_cast<int16_t>(std::lrint(value * kTableUnitsPerOne)); });
  }
}

Sampler::Moment Sampler::draw_moment(Random& random) const {
  if (by_episode_) {
    const size_t episode = random.next() % data_.episodes.size();
    return {episode, random.next() % (first_steps_[episode + 1] - first_steps_[episode])};
  }
  const size_t step = random.next() % first_steps_.back();
  const size_t episode = std::ranges::upper_bound(first_steps_, step) - first_steps_.begin() - 1;
  return {episode, step - first_steps_[episode]};
}

Situation Sampler::situation(Moment moment, const Outline* outline) const {
  const std::vector<push::Observation>& seen = data_.episodes[moment.episode].observations;
  return {seen[std::max<size_t>(moment.step, 1) - 1], seen[moment.step], letters_[moment.episode],
          outline};
}

void Sampler::write_features(Moment moment, std::span<float> row) const {
  if (table_.empty()) {
    thread_local std::vector<float> features;
    features.clear();
    design_.encoding().add_features(situation(moment), features);
    std::ranges::copy(features, row.begin());
    return;
  }
  const int16_t* stored = &table_[(first_steps_[moment.episode] + moment.step) * feature_count_];
  for (size_t i = 0; i < row.size(); ++i)
    row[i] = static_cast<float>(stored[i]) / kTableUnitsPerOne;
}

void Sampler::add_pose_examples(Batch& batch, size_t size, Random& random) const {
  const std::span<uint8_t> frames = add_frames(batch, "pose_frames", {size}, data_.image_size);
  const std::span<float> letters = add_floats(batch, "pose_letters", {size});
  const std::span<float> poses = add_floats(batch, "poses", {size, 3});
  const size_t frame_bytes = frames.size() / size;
  for (size_t i = 0; i < size; ++i) {
    const Moment moment = draw_moment(random);
    const Demonstration& episode = data_.episodes[moment.episode];
    data_.frame(episode, moment.step, frames.subspan(i * frame_bytes, frame_bytes));
    const push::Observation& seen = episode.observations[moment.step];
    letters[i] = static_cast<float>(letters_[moment.episode]);
    std::ranges::copy(std::array{seen.glyph_x, seen.glyph_y, seen.glyph_angle}, &poses[3 * i]);
  }
}

Batch Sampler::draw(size_t size, Random& random) const {
  const size_t horizon = design_.predicted_steps();
  const bool with_frames = design_.shape().sees_images && !design_.is_mixture();
  Batch batch;
  const std::span<float> features = add_floats(batch, "features", {size, feature_count_});
  const std::span<float> letters = add_floats(batch, "letters", {size});
  const std::span<float> actions = add_floats(batch, "actions", {size, horizon, 2});
  const std::span<float> mask = add_floats(batch, "mask", {size, horizon});
  const std::span<uint8_t> frames =
      with_frames ? add_frames(batch, "frames", {size, 2}, data_.image_size) : std::span<uint8_t>();
  const size_t frame_bytes = frames.size() / (2 * size);

  std::vector<Moment> moments(size);
  for (Moment& moment : moments) moment = draw_moment(random);
  // A loop of its own lets the memory reads overlap.
  for (size_t i = 0; i < size; ++i) {
    write_features(moments[i], features.subspan(i * feature_count_, feature_count_));
  }
  for (size_t i = 0; i < size; ++i) {
    const auto [index, step] = moments[i];
    const Demonstration& episode = data_.episodes[index];
    const Situation now = situation(moments[i]);
    letters[i] = static_cast<float>(now.letter);
    for (size_t ahead = 0; ahead < horizon; ++ahead) {
      const size_t at = std::min(step + ahead, episode.targets.size() - 1);
      const Vec2 code = design_.encoding().encode(now, push::target_of(episode.targets[at]));
      actions[2 * (i * horizon + ahead)] = static_cast<float>(code.x);
      actions[2 * (i * horizon + ahead) + 1] = static_cast<float>(code.y);
      mask[i * horizon + ahead] = at == step + ahead ? 1 : 0;
    }
    if (!with_frames) continue;
    data_.frame(episode, std::max<size_t>(step, 1) - 1,
                frames.subspan(2 * i * frame_bytes, frame_bytes));
    data_.frame(episode, step, frames.subspan((2 * i + 1) * frame_bytes, frame_bytes));
  }
  const float weight = static_cast<float>(mask.size()) / std::reduce(mask.begin(), mask.end());
  for (float& value : mask) value *= weight;
  if (design_.shape().sees_images && design_.is_mixture()) {
    add_pose_examples(batch, std::max<size_t>(size / kSituationsPerPose, 1), random);
  }
  return batch;
}

}  // namespace demoforge::learn
