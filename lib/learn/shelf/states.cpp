#include "demoforge/learn/shelf/states.h"

#include "demoforge/core/error.h"
#include "demoforge/learn/data.h"
#include "demoforge/shelf/record.h"

namespace demoforge::learn {
namespace {

using namespace shelf;

template <class T>
std::vector<T> copy_of(const Record& record, const char* name, size_t state) {
  const std::span<const T> values = record.at<T>(name, state);
  return {values.begin(), values.end()};
}

std::vector<ShelfState> chain_of(const Record& record, const std::string& key) {
  if (record.first_implausible_state()) throw DataError("{}: holds values out of range", key);
  std::vector<ShelfState> chain;
  for (size_t state = 0; state < record.sizes.states; ++state) {
    const size_t chosen = record.at<uint8_t>("chosen_push", state)[0];
    const auto after = record.at<Object>("post_objects", state)
                           .subspan(chosen * record.sizes.objects, record.sizes.objects);
    if (!std::ranges::all_of(after, &Object::is_plausible)) {
      throw DataError("{}: its chosen push is not valid", key);
    }
    Voxels targets = copy_of<uint8_t>(record, "y_push", state);
    std::ranges::copy(record.at<uint8_t>("y_grasp", state), std::back_inserter(targets));
    chain.push_back(
        {copy_of<Object>(record, "objects", state),
         copy_of<Push>(record, "pushes", state),
         copy_of<float>(record, "push_gain", state),
         copy_of<uint8_t>(record, "valid", state),
         std::move(targets),
         chosen,
         {{after.begin(), after.end()}, record.at<float>("travel", state)[chosen], true}});
  }
  return chain;
}

}  // namespace

ShelfState ShelfState::mirrored(const Grid& grid) const {
  constexpr auto kSide = static_cast<float>(kWidth);
  ShelfState image = *this;
  for (Scene* objects : {&image.scene, &image.outcome.scene}) {
    for (Object& object : *objects) {
      object.x = kSide - object.x;
      object.yaw = -object.yaw;
    }
  }
  for (Push& push : image.pushes) push = {kSide - push.x, push.y, -push.angle};
  for (size_t row = 0; row < targets.size() / grid.deep; ++row) {
    const size_t opposite = row + grid.across - 1 - 2 * (row % grid.across);
    std::copy_n(&targets[opposite * grid.deep], grid.deep, &image.targets[row * grid.deep]);
  }
  return image;
}

ShelfStates ShelfStates::load(const std::vector<std::string>& folders, const Workplace& workplace) {
  std::map<std::string, std::vector<ShelfState>> by_key;
  std::mutex mutex;
  Json shared;
  const auto convert = [&](const std::string& key, const dataset::Episode& episode) {
    const Record record(episode);
    const Json& metadata = episode.metadata;
    if (metadata["tier"] == "extreme" || metadata["objects"] == "unseen") {
      throw InputError("holds extreme scenes or unseen objects, which are for testing only");
    }
    if (record.sizes.grid.layers % 4 != 0) {
      throw InputError(
          "has voxels of {} mm; the networks halve the grid twice, and so need 5 or 25",
          record.sizes.grid.edge);
    }
    {
      const Json own = {{"voxel_mm", metadata["voxel_mm"]}, {"pushes", metadata["pushes"]}};
      const std::lock_guard lock(mutex);
      if (shared.is_null()) shared = own;
      if (own != shared) {
        throw InputError("differs from other data in {}", describe_changes(shared, own).front());
      }
    }
    return chain_of(record, key);
  };
  ShelfStates states;
  states.data = for_each_release(folders, "shelf", workplace.tasks, workplace.execution.workers,
                                 [&](const dataset::Release& release) {
                                   load_episodes(release, workplace.execution, by_key, convert);
                                 });
  states.voxel_mm = shared["voxel_mm"];
  for (auto& chain : by_key) states.chains.push_back(std::move(chain.second));
  return states;
}

}  // namespace demoforge::learn
