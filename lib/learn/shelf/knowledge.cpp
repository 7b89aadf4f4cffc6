#include "demoforge/learn/shelf/knowledge.h"

namespace demoforge::learn {
namespace {

using namespace shelf;

float* add_maps(Batch& batch, const std::string& name, size_t size, size_t channels,
                const Grid& grid) {
  return add_floats(batch, name, {size, channels, grid.across, grid.deep}).data();
}

template <class Values, class Convert>
float* write(const Values& values, float* out, const Convert& convert) {
  return std::transform(values.begin(), values.end(), out, convert);
}

}  // namespace

Belief::Belief(const Grid& grid)
    : grid_(grid),
      maps_(grid.voxels() + kKnownClasses * grid.columns(), 0.1F),
      hits_(grid.voxels()),
      empties_(grid.voxels()),
      seen_classes_(grid.columns()),
      swept_(grid.columns()) {}

void Belief::note_push(const Push& push, double travel) {
  for (Voxels* evidence : {&hits_, &empties_, &seen_classes_}) std::ranges::fill(*evidence, 0);
  swept_ = swept_columns(push, travel, grid_);
  views_ = 0;
  just_pushed_ = true;
}

void Belief::note(const Sight& sight) {
  std::ranges::transform(hits_, sight.hit, hits_.begin(), std::plus<uint8_t>());
  std::ranges::transform(empties_, sight.empty, empties_.begin(), std::plus<uint8_t>());
  std::ranges::transform(
      seen_classes_, sight.classes, seen_classes_.begin(),
      [](uint8_t old, uint8_t fresh) { return fresh != kNothing ? fresh : old; });
  ++views_;
}

float* Belief::write_inputs(float* out) const {
  const auto saturate = [](float count) { return 2 * count / (count + 1); };
  out = write(occupancy(), out, [](float chance) { return 2 * chance; });
  out = write(hits_, out, saturate);
  out = write(empties_, out, saturate);
  out = std::copy(maps_.begin() + static_cast<ptrdiff_t>(grid_.voxels()), maps_.end(), out);
  for (uint8_t kind = 0; kind < kKnownClasses; ++kind) {
    out = write(seen_classes_, out,
                [&](uint8_t seen) { return seen == kind && seen != kNothing ? 3.0F : 0; });
  }
  out = write(swept_, out, [](float swept) { return 2 * swept; });
  out = write(swept_, out, [&](float swept) { return just_pushed_ ? 1 + 3 * swept : 0; });
  return std::fill_n(out, grid_.columns(), 2 / static_cast<float>(views_ + 1));
}

Batch Belief::update(const Model& believer, std::span<Belief* const> beliefs) {
  const Grid& grid = beliefs.front()->grid_;
  Batch batch;
  float* out = add_maps(batch, "inputs", beliefs.size(), kInputs.count(grid), grid);
  for (const Belief* belief : beliefs) out = belief->write_inputs(out);
  const dataset::Array answers = believer.predict("maps", batch);
  const float* maps = answers.values<float>().data();
  for (Belief* belief : beliefs) {
    std::copy_n(maps, belief->maps_.size(), belief->maps_.begin());
    maps += belief->maps_.size();
    belief->just_pushed_ = false;
  }
  return batch;
}

Voxels Belief::occupied() const {
  Voxels voxels(grid_.voxels());
  std::ranges::transform(occupancy(), voxels.begin(), [](float chance) { return chance > 0.5F; });
  return voxels;
}

Voxels Belief::classes() const {
  Voxels best(grid_.columns());
  const float* planes = &maps_[grid_.voxels()];
  for (uint8_t kind = 1; kind < kKnownClasses; ++kind) {
    for (size_t i = 0; i < best.size(); ++i) {
      if (planes[kind * best.size() + i] > planes[best[i] * best.size() + i]) best[i] = kind;
    }
  }
  return best;
}

Batch Resolvability::update(const Model& estimator, std::span<Resolvability* const> estimates,
                            std::span<const Sight> sights, std::span<const size_t> cameras) {
  const Grid& grid = estimates.front()->grid_;
  const size_t size = estimates.front()->maps_.size();
  Batch batch;
  float* out =
      add_maps(batch, "inputs", estimates.size(), inputs(size / grid.voxels()).count(grid), grid);
  for (size_t i = 0; i < estimates.size(); ++i) {
    Resolvability& estimate = *estimates[i];
    estimate.visited_.set(cameras[i]);
    const float weight = 1 / static_cast<float>(estimate.visited_.count());
    // The old estimate and the new view come weighted as a running mean would take them.
    out = write(estimate.view(), out, [&](float share) { return 2 * share * (1 - weight); });
    out = write(std::span(estimate.maps_).subspan(grid.voxels()), out,
                [](float share) { return 6 * share; });
    out = write(sights[i].empty, out, [&](float empty) { return 2 * empty * weight; });
    out = std::ranges::copy(sights[i].hit, out).out;
    out = std::fill_n(out, grid.columns(), 2 * weight);
  }
  const dataset::Array answers = estimator.predict("maps", batch);
  for (size_t i = 0; i < estimates.size(); ++i) {
    std::ranges::copy(answers.values<float>().subspan(i * size, size), estimates[i]->maps_.begin());
  }
  return batch;
}

Batch Resolvability::batch_of(std::span<Resolvability* const> estimates,
                              std::span<const Push> candidates) {
  const Grid& grid = estimates.front()->grid_;
  const size_t size = estimates.size();
  Batch batch;
  float* maps = add_maps(batch, "maps", size, 2 * grid.layers, grid);
  float* visited = add_floats(batch, "visited", {size, kCameras}).data();
  for (Resolvability* estimate : estimates) {
    maps = std::ranges::copy(estimate->view(), maps).out;
    maps = write(estimate->push(), maps, [](float share) { return 4 * share; });
    for (size_t camera = 0; camera < kCameras; ++camera)
      *visited++ = estimate->visited_[camera] ? 1 : 0;
  }
  if (candidates.empty()) return batch;
  float* pushes = add_floats(batch, "pushes", {size, candidates.size() / size, 3}).data();
  float* swept =
      add_floats(batch, "swept", {size, candidates.size() / size, grid.columns()}).data();
  for (const Push& push : candidates) {
    pushes =
        std::ranges::copy(std::array{push.x / 150 - 2, push.y / 100 - 1, 3 * push.angle}, pushes)
            .out;
    swept = std::ranges::copy(swept_columns(push, push.full_travel(), grid), swept).out;
  }
  return batch;
}

}  // namespace demoforge::learn
