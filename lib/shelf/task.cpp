#include "demoforge/shelf/task.h"

#include "demoforge/dataset/compare.h"
#include "demoforge/shelf/plan.h"
#include "demoforge/shelf/record.h"

namespace demoforge::shelf {
namespace {

constexpr const char* kDescription =
    R"(Cluttered shelves, labelled with what another view, a push or a grasp would reveal, after DiVE (Lee et
al., 2026). Units are millimetres and radians: x right, y inward, z up. An episode is one scene of N
objects in S states, each of which follows from one of the P pushes of the state before.

| array | type and shape | contents |
|---|---|---|
| `objects` | float32 [S,N,7] | class, two sides, height, x, y, yaw |
| `classes` | uint8 [S,Z,X,Y] | of the object that holds the voxel's centre; 0 is free |
| `views` | uint8 [S,10] | ten of the 98 cameras |
| `y_view` | uint8 [S,Z,X,Y] | 255 times the share of those that see the voxel |
| `y_push`, `y_grasp` | uint8 [S,Z,X,Y] | 255 times the mean change in the share of all cameras that see it |
| `pushes` | float32 [S,P,3] | the contact's x and y, and the angle |
| `valid`, `travel`, `push_gain` | bool, float32, float32 [S,P] | nothing fell; how far the rod went; the change, summed over voxels |
| `swept` | bool [S,P,X,Y] | the columns that the rod is to pass, at heights 85 to 115 |
| `post_objects` | float32 [S,P,N,7] | the scene after each push |
| `chosen_push` | uint8 [S] | the one that leads to the next state |
| `depth_images`, `class_images` (if stored) | float32, uint8 [S,10,I,I] | from `views` |
| `visibility` (if stored) | uint8 [S,98,2,X,Y] | each camera sees the layers from the first value up to the second |
| `metadata` | JSON text | seed, tier, voxel size, hidden objects, occlusion |
)";

// Takes the first scene and the choices from the episode, and works out all the rest again.
class ShelfReplayer final : public dataset::Replayer {
 public:
  dataset::Replay replay(const dataset::Episode& episode) const override {
    const Record record(episode);
    if (const auto state = record.first_implausible_state()) {
      return {{{"bounds", "an object, a push or an index is out of range", *state}}};
    }
    const std::span<const Object> scene = record.at<Object>("objects", 0);
    Recorder recorder({scene.begin(), scene.end()}, record.sizes);
    for (size_t state = 0; state < record.sizes.states; ++state) {
      const std::vector<size_t> valid =
          recorder.label(record.at<Push>("pushes", state), record.at<Views>("views", state)[0]);
      const size_t chosen = record.at<uint8_t>("chosen_push", state)[0];
      if (std::ranges::count(valid, chosen) == 0) {
        return {{{"chosen_push", "an object falls off the shelf", state}}};
      }
      recorder.follow(chosen);
    }
    dataset::Replay replay;
    compare_episodes(episode, std::move(recorder).finish(episode.metadata), replay);
    for (const char* name : {"hidden", "occlusion"}) replay.measures[name] = episode.metadata[name];
    return replay;
  }
};

class ShelfTask final : public dataset::Task {
 public:
  std::string name() const override { return "shelf"; }
  int generator_version() const override { return kGeneratorVersion; }
  std::string description() const override { return kDescription; }

  std::unique_ptr<dataset::Plan> plan(Json& pipeline,
                                      const dataset::PlanContext& /*context*/) const override {
    return make_plan(pipeline);
  }

  std::unique_ptr<dataset::Replayer> replayer(dataset::ReplayContext context) const override {
    context.refuse_options(name());
    return std::make_unique<ShelfReplayer>();
  }

  dataset::Summary summarize(const dataset::Episode& episode) const override {
    return dataset::summarize_episode(episode, Record(episode).sizes.states, {"objects", "pushes"},
                                      {"tier", "objects", "hidden", "occlusion"});
  }
};

}  // namespace

std::shared_ptr<const dataset::Task> make_task() {
  return std::make_shared<ShelfTask>();
}

}  // namespace demoforge::shelf
