#include "demoforge/shelf/plan.h"

#include <numeric>
#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/sha256.h"
#include "demoforge/dataset/pipeline.h"
#include "demoforge/shelf/layout.h"
#include "demoforge/shelf/record.h"

namespace demoforge::shelf {
namespace {

using dataset::Slot;

Views draw_views(Random& random) {
  std::array<uint8_t, kCameras> cameras{};
  std::iota(cameras.begin(), cameras.end(), 0);
  random.shuffle(cameras);
  Views views{};
  std::copy_n(cameras.begin(), views.size(), views.begin());
  return views;
}

class ShelfPlan final : public dataset::Plan {
 public:
  ShelfPlan(Json& table, uint64_t seed, int image_size)
      : seed_(seed), sizes_{Grid(table["voxel_mm"]), table["states"], 0,
                            table["pushes"],         image_size,      table["store_visibility"]} {
    table["tiers"] = std::set<std::string>(table["tiers"].begin(), table["tiers"].end());
    Json shared = table;
    for (const char* key : {"tiers", "scenes"}) shared.erase(key);
    identity_ = sha256(Json{kGeneratorVersion, std::to_string(seed), shared, image_size}.dump());
    for (const std::string tier : table["tiers"]) {
      layouts_.push_back({tier, table["objects"], table["extra_objects"], table["clearance_mm"],
                          table["must_hide"]});
      groups_.push_back({fmt::format("{}-{:.8}", tier, identity_), table["scenes"]});
      try {
        Random random(0);
        draw_scene(layouts_.back(), random);
      } catch (const InputError& error) {
        throw InputError("extra_objects, clearance_mm: {}", error.what());
      }
    }
  }

  const std::vector<dataset::Group>& groups() const override { return groups_; }
  Json libraries() const override { return {{"engine", engine_version()}}; }

  std::string key(Slot slot) const override {
    return dataset::format_key(layouts_[slot.group].tier, slot.index, identity_ + describe(slot));
  }
  std::string describe(Slot slot) const override {
    return fmt::format("{} scene {}", layouts_[slot.group].tier, slot.index);
  }

  std::variant<dataset::Episode, dataset::Rejection> attempt(Slot slot, int number) const override {
    const Layout& layout = layouts_[slot.group];
    // The grid is left out, so that a seed gives the same scenes at any resolution.
    const uint64_t seed = derive_seed(fmt::format("shelf {} {} {} {} {}", seed_, layout.tier,
                                                  layout.objects, slot.index, number));
    Random random(seed);
    Scene scene;
    try {
      scene = draw_scene(layout, random);
    } catch (const InputError&) {
      return dataset::Rejection{"no room"};
    }
    Sizes sizes = sizes_;
    sizes.objects = scene.size();
    Recorder recorder(std::move(scene), sizes);
    for (size_t state = 0; state < sizes.states; ++state) {
      const std::vector<Push> pushes =
          draw_pushes(classes_of(recorder.scene(), sizes.grid), sizes.grid, sizes.pushes, random);
      const std::vector<size_t> valid = recorder.label(pushes, draw_views(random));
      if (valid.empty()) return dataset::Rejection{"no valid push"};
      recorder.follow(valid[random.below(valid.size())]);
    }
    return std::move(recorder).finish({{"key", key(slot)},
                                       {"attempt", number},
                                       {"seed", std::to_string(seed)},
                                       {"tier", layout.tier},
                                       {"objects", layout.objects}});
  }

 private:
  uint64_t seed_;
  Sizes sizes_;           // but for the count of objects
  std::string identity_;  // digests the settings that shape every episode
  std::vector<Layout> layouts_;
  std::vector<dataset::Group> groups_;
};

}  // namespace

std::unique_ptr<dataset::Plan> make_plan(Json& pipeline) {
  const int image_size = pipeline["output"]["image_size"];
  if (image_size > kFullImageSize) {
    throw InputError("output.image_size: a shelf's cameras have at most {} pixels a side",
                     kFullImageSize);
  }
  try {
    return std::make_unique<ShelfPlan>(pipeline["shelf"], dataset::seed_of(pipeline), image_size);
  } catch (const InputError& error) {
    throw InputError("shelf.{}", error.what());
  }
}

}  // namespace demoforge::shelf
