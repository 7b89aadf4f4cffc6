#include "demoforge/learn/shelf/lookahead.h"

#include <numeric>

#include "demoforge/shelf/visibility.h"

namespace demoforge::learn {
namespace {

using namespace shelf;

// What is believed to be occupied, as boxes on the floor, so that it casts shadows through the same
// kernel as real scenes. Columns of one height in a row are one box.
std::vector<Prism> obstacles_of(std::span<const float> occupancy, const Grid& grid) {
  Voxels tops(grid.columns());
  for (size_t layer = 0; layer < grid.layers; ++layer) {
    for (size_t i = 0; i < tops.size(); ++i) {
      tops[i] = occupancy[layer * tops.size() + i] > 0.5F ? layer + 1 : tops[i];
    }
  }
  std::vector<Prism> boxes;
  for (size_t first = 0, end = 0; first < tops.size(); first = end) {
    for (end = first + 1; end % grid.deep != 0 && tops[end] == tops[first];) ++end;
    if (tops[first] == 0) continue;
    // A little thin, or a column would shadow itself from the side.
    boxes.push_back(
        {.centre = (grid.centre_of_column(first) + grid.centre_of_column(end - 1)) * 0.5,
         .half_sides = Vec2{0.999, static_cast<double>(end - first) - 0.001} * (grid.edge / 2),
         .height = tops[first] * grid.edge});
  }
  return boxes;
}

// In bits. The table is much faster than two logarithms for each voxel.
float entropy_of(float chance) {
  constexpr size_t kSteps = 4096;
  static const std::vector<float> table = [] {
    std::vector<float> values(kSteps + 1);
    for (size_t i = 1; i < kSteps; ++i) {
      const float p = static_cast<float>(i) / kSteps;
      values[i] = -p * std::log2(p) - (1 - p) * std::log2(1 - p);
    }
    return values;
  }();
  return table[std::min(static_cast<size_t>(chance * kSteps), kSteps)];
}

struct Prospect {
  Prospect(const Belief& belief, const Grid& grid)
      : visibility(obstacles_of(belief.occupancy(), grid), grid), entropy(grid.voxels()) {
    std::ranges::transform(belief.occupancy(), entropy.begin(), entropy_of);
    total_entropy = std::accumulate(entropy.begin(), entropy.end(), 0.0F);
  }

  Choice best_view(const std::bitset<kCameras>& visited) const {
    const std::array<float, kCameras> gains = visibility.sum_seen(entropy);
    const size_t camera = best_camera(gains, visited);
    return {.camera = camera, .view_gain = gains[camera]};
  }

  Visibility visibility;
  std::vector<float> entropy;
  float total_entropy;
};

}  // namespace

Choice look_ahead(const Mind& mind, const Turn& turn) {
  Prospect now(turn.belief, mind.grid);
  Choice choice = now.best_view(turn.visited);
  if (!turn.may_push) return choice;

  Voxels seen(mind.grid.voxels());
  now.visibility.add_seen(choice.camera, seen);
  for (size_t i = 0; i < seen.size(); ++i) now.entropy[i] *= seen[i] != 0 ? 0 : 1;
  choice.view_gain += now.best_view(turn.visited).view_gain;

  const std::vector<Push> pushes = turn.candidates(mind.grid);
  std::vector<Belief> futures(pushes.size(), turn.belief);
  std::vector<Belief*> batch;
  for (size_t i = 0; i < pushes.size(); ++i) {
    batch.emplace_back(&futures[i])->note_push(pushes[i], pushes[i].full_travel());
  }
  Belief::update(mind.believer, batch);
  for (size_t i = 0; i < pushes.size(); ++i) {
    const Prospect after(futures[i], mind.grid);
    const double gain = after.best_view({}).view_gain + now.total_entropy - after.total_entropy;
    if (gain <= choice.push_gain) continue;
    choice.push_gain = gain;
    if (gain > choice.view_gain) choice.push = pushes[i];
  }
  return choice;
}

}  // namespace demoforge::learn
