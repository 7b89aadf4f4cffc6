#include "demoforge/shelf/record.h"

#include <cstring>

#include "demoforge/core/error.h"
#include "demoforge/core/schema.h"
#include "demoforge/shelf/images.h"

namespace demoforge::shelf {
namespace {

using dataset::Dtype;

dataset::Layouts layouts_of(const Sizes& sizes) {
  const auto& [grid, states, objects, pushes, image_size, stores_visibility] = sizes;
  const dataset::Layout voxels = {Dtype::kUint8, {states, grid.layers, grid.across, grid.deep}};
  dataset::Layouts layouts = {{"objects", {Dtype::kFloat32, {states, objects, 7}}},
                              {"classes", voxels},
                              {"views", {Dtype::kUint8, {states, kViewsPerState}}},
                              {"pushes", {Dtype::kFloat32, {states, pushes, 3}}},
                              {"valid", {Dtype::kBool, {states, pushes}}},
                              {"travel", {Dtype::kFloat32, {states, pushes}}},
                              {"swept", {Dtype::kBool, {states, pushes, grid.across, grid.deep}}},
                              {"post_objects", {Dtype::kFloat32, {states, pushes, objects, 7}}},
                              {"push_gain", {Dtype::kFloat32, {states, pushes}}},
                              {"chosen_push", {Dtype::kUint8, {states}}},
                              {"y_view", voxels},
                              {"y_push", voxels},
                              {"y_grasp", voxels}};
  if (const auto side = static_cast<uint64_t>(image_size); side > 0) {
    layouts["depth_images"] = {Dtype::kFloat32, {states, kViewsPerState, side, side}};
    layouts["class_images"] = {Dtype::kUint8, {states, kViewsPerState, side, side}};
  }
  if (stores_visibility) {
    layouts["visibility"] = {Dtype::kUint8, {states, kCameras, 2, grid.across, grid.deep}};
  }
  return layouts;
}

Sizes sizes_of(const dataset::Episode& episode) try {
  static const Schema schema(Schema::load("shelf-episode"));
  const Json& metadata = episode.metadata;
  schema.require(metadata, "metadata");
  return {Grid(metadata["voxel_mm"]), metadata["states"],
          metadata["object_count"],   metadata["pushes"],
          metadata["image_size"],     episode.arrays.contains("visibility")};
} catch (const InputError& error) {
  throw DataError("metadata: {}", error.what());
}

}  // namespace

Recorder::Recorder(Scene scene, const Sizes& sizes)
    : scene_(std::move(scene)),
      sizes_(sizes),
      episode_(dataset::Episode::zeros(layouts_of(sizes))) {
  episode_.metadata = {{"voxel_mm", std::lround(sizes.grid.edge)},
                       {"states", sizes.states},
                       {"object_count", sizes.objects},
                       {"pushes", sizes.pushes},
                       {"image_size", sizes.image_size},
                       {"engine", engine_version()},
                       {"success", true},
                       {"hidden", hidden_objects(scene_).size()}};
}

// Each array fills from its start.
template <class Values>
void Recorder::store(const char* name, const Values& values) {
  const ByteView bytes = bytes_of(values);
  size_t& used = stored_bytes_[name];
  std::memcpy(episode_.arrays.at(name).bytes.data() + used, bytes.data(), bytes.size());
  used += bytes.size();
}

std::vector<size_t> Recorder::label(std::span<const Push> pushes, const Views& views) {
  Labels labels(scene_, pushes, views, sizes_.grid);
  episode_.metadata.emplace("occlusion", labels.unseen_share);  // of the first state
  store("objects", scene_);
  store("classes", labels.classes);
  store("views", views);
  store("pushes", pushes);
  store("push_gain", labels.push_gains);
  store("y_view", labels.view);
  store("y_push", labels.push);
  store("y_grasp", labels.grasp);
  outcomes_ = std::move(labels.outcomes);
  std::vector<size_t> valid;
  for (size_t i = 0; i < pushes.size(); ++i) {
    if (outcomes_[i].valid) valid.push_back(i);
    store("valid", std::array{outcomes_[i].valid});
    store("travel", std::array{static_cast<float>(outcomes_[i].travel)});
    store("swept", swept_columns(pushes[i], pushes[i].full_travel(), sizes_.grid));
    store("post_objects", outcomes_[i].scene);
  }
  for (size_t i = 0; sizes_.image_size > 0 && i < views.size(); ++i) {
    const Image image = render(scene_, camera_at(views[i]), sizes_.image_size);
    store("depth_images", image.depth);
    store("class_images", image.classes);
  }
  for (size_t camera = 0; sizes_.stores_visibility && camera < kCameras; ++camera) {
    store("visibility", labels.visibility.first(camera));
    store("visibility", labels.visibility.end(camera));
  }
  return valid;
}

void Recorder::follow(size_t push) {
  store("chosen_push", std::array{static_cast<uint8_t>(push)});
  scene_ = outcomes_.at(push).scene;
}

dataset::Episode Recorder::finish(Json metadata) && {
  metadata.update(episode_.metadata);
  episode_.metadata = std::move(metadata);
  return std::move(episode_);
}

Record::Record(const dataset::Episode& stored) : episode(stored), sizes(sizes_of(stored)) {
  episode.require(layouts_of(sizes));
}

std::optional<size_t> Record::first_implausible_state() const {
  for (size_t state = 0; state < sizes.states; ++state) {
    const auto is_travel = [](float travel) { return travel >= 0 && travel < 1000; };
    const bool plausible =
        std::ranges::all_of(at<Object>("objects", state), &Object::is_plausible) &&
        std::ranges::all_of(at<Push>("pushes", state), &Push::is_plausible) &&
        std::ranges::all_of(at<float>("travel", state), is_travel) &&
        std::ranges::max(at<uint8_t>("views", state)) < kCameras &&
        at<uint8_t>("chosen_push", state)[0] < sizes.pushes;
    if (!plausible) return state;
  }
  return std::nullopt;
}

}  // namespace demoforge::shelf
