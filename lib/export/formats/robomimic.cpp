#include <fmt/format.h>

#include "demoforge/core/random.h"
#include "demoforge/export/formats/hdf5_file.h"
#include "demoforge/export/formats/sink.h"

namespace demoforge::exports {
namespace {

using dataset::Array;

constexpr int kGymEnvironment = 2;  // robomimic's code for the kind
constexpr uint64_t kOneValidIn = 10;
constexpr double kActionCentre = push::kArenaCentre.x;
constexpr double kActionReach = push::kActionBounds.high.x - kActionCentre;

// robomimic wants [-1, 1]. Doubles keep every float's bits through that.
Array scaled(const Array& targets) {
  Array actions = Array::allocate({dataset::Dtype::kFloat64, targets.layout.shape});
  std::ranges::transform(targets.values<float>(), actions.values<double>().begin(),
                         [](float target) { return (target - kActionCentre) / kActionReach; });
  return actions;
}

class RobomimicSink final : public Sink {
 public:
  explicit RobomimicSink(const Destination& destination)
      : destination_(destination), file_(destination.folder / "demos.hdf5") {}

  std::function<void()> prepare(std::shared_ptr<const Trajectory> trajectory) override {
    destination_.require_same_world(*trajectory);
    std::map<std::string, PackedArray> arrays;
    for (const std::string& name : destination_.inputs()) {
      const PackedArray all(trajectory->at(name));
      arrays.emplace("obs/" + name, all.rows(0, trajectory->steps));
      arrays.emplace("next_obs/" + name, all.rows(1, trajectory->steps));
    }
    arrays.emplace("states", trajectory->joined({"agent_pos", "object_pose", "goal_pose"}));
    arrays.emplace("actions", scaled(trajectory->at("actions")));
    if (destination_.has_labels) arrays.emplace("labels", scaled(trajectory->at("labels")));
    arrays.emplace("rewards", trajectory->at("rewards"));
    arrays.emplace("dones", trajectory->at("terminated"));
    return [this, trajectory, arrays = std::move(arrays)] {
      const std::string name = fmt::format("demo_{}", trajectory->index);
      const std::string key = trajectory->data.metadata["key"];
      for (const auto& array : arrays)
        file_.write("data/" + name + "/" + array.first, array.second);
      file_.set_attribute("data/" + name, "num_samples", trajectory->steps);
      file_.set_attribute("data/" + name, "key", key);
      masks_[derive_seed(key) % kOneValidIn == 0 ? "mask/valid" : "mask/train"].push_back(name);
      steps_ += trajectory->steps;
    };
  }

  void finish() override {
    const Json environment = {{"env_name", "demoforge/Push-v1"},
                              {"type", kGymEnvironment},
                              {"env_kwargs", destination_.environment_arguments()}};
    file_.set_attribute("data", "env_args", environment.dump());
    file_.set_attribute("data", "total", steps_);
    file_.set_attribute("data", "action_scaling",
                        Json{{"centre_px", kActionCentre}, {"reach_px", kActionReach}}.dump());
    for (const auto& [mask, names] : masks_) file_.write_names(mask, names);
    file_.close();
  }

 private:
  Destination destination_;
  Hdf5File file_;
  std::map<std::string, std::vector<std::string>> masks_;
  size_t steps_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_robomimic_sink(const Destination& destination) {
  return std::make_unique<RobomimicSink>(destination);
}

}  // namespace demoforge::exports
