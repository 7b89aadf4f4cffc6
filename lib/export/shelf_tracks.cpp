#include "demoforge/export/tracks.h"
#include "demoforge/shelf/images.h"
#include "demoforge/shelf/record.h"

namespace demoforge::exports {
namespace {

using namespace shelf;

constexpr int kDepthImageSize = 96;

// Each column's mean, as bytes.
std::string seen_from_above(std::span<const uint8_t> voxels, const Grid& grid) {
  std::vector<size_t> sums(grid.columns());
  for (size_t i = 0; i < voxels.size(); ++i) sums[i % sums.size()] += voxels[i];
  Voxels means;
  for (const size_t sum : sums) means.push_back((sum + grid.layers / 2) / grid.layers);
  return to_base64(bytes_of(means));
}

// In units of 4 mm.
std::string depth_of(std::span<const Object> scene, size_t camera) {
  std::vector<uint8_t> pixels;
  for (const float depth : render(scene, camera_at(camera), kDepthImageSize).depth) {
    pixels.push_back(static_cast<uint8_t>(std::min(depth / 4, 255.0F)));
  }
  return to_base64(bytes_of(pixels));
}

Json make_track(const dataset::Episode& episode) {
  const Record record(episode);
  if (record.first_implausible_state()) return nullptr;
  const Grid& grid = record.sizes.grid;
  Json track = {{"across", grid.across}, {"deep", grid.deep}};
  for (size_t i = 0; i < record.sizes.states; ++i) {
    const size_t camera = record.at<uint8_t>("views", i)[0];
    Json state = {{"camera", camera},
                  {"depth", depth_of(record.at<Object>("objects", i), camera)},
                  {"chosen", record.at<uint8_t>("chosen_push", i)[0]}};
    for (const Object& object : record.at<Object>("objects", i)) {
      state["objects"].push_back({object.kind, std::round(object.side_x), std::round(object.side_y),
                                  std::round(object.x), std::round(object.y), object.yaw,
                                  object.is_round()});
    }
    for (const Push& push : record.at<Push>("pushes", i)) {
      const Vec2 from = push.start();
      const Vec2 to = from + push.direction() * push.full_travel();
      state["pushes"].push_back(
          {std::round(from.x), std::round(from.y), std::round(to.x), std::round(to.y)});
    }
    for (const char* name : {"y_view", "y_push", "y_grasp"}) {
      state[name] = seen_from_above(record.at<uint8_t>(name, i), grid);
    }
    track["states"].push_back(std::move(state));
  }
  return track;
}

}  // namespace

TrackMaker shelf_tracks(const dataset::Release& /*release*/) {
  return {.columns = {"tier", "hidden", "occlusion"},
          .rank_by = "occlusion",
          .rank_sign = -1,
          .playable_steps = 200,
          .make = make_track};
}

}  // namespace demoforge::exports
