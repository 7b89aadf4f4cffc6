#include <fmt/format.h>

#include "demoforge/export/formats/hdf5_file.h"
#include "demoforge/export/formats/sink.h"

namespace demoforge::exports {
namespace {

// Minari reads only the versions on its own list. Tested with 0.6.0.
constexpr const char* kMinariVersion = "0.5.4";

Json filled(std::span<const int> shape, double value) {
  return shape.empty() ? Json(value) : Json(shape[0], filled(shape.subspan(1), value));
}

Json box(const char* type, const std::vector<int>& shape, double low, double high) {
  return {{"type", "Box"},
          {"dtype", type},
          {"shape", shape},
          {"low", filled(shape, low)},
          {"high", filled(shape, high)}};
}

class MinariSink final : public Sink {
 public:
  explicit MinariSink(const Destination& destination)
      : destination_(destination), file_(data_folder() / "main_data.hdf5") {}

  std::function<void()> prepare(std::shared_ptr<const Trajectory> trajectory) override {
    destination_.require_same_world(*trajectory);
    std::map<std::string, PackedArray> arrays;
    for (const std::string& name : destination_.inputs()) {
      arrays.emplace("observations/" + name, trajectory->at(name));
    }
    for (const std::string name : {"object_pose", "goal_pose"}) {
      if (destination_.image_size > 0) arrays.emplace("infos/" + name, trajectory->at(name));
    }
    if (destination_.has_labels) arrays.emplace("infos/labels", trajectory->at("labels"));
    arrays.emplace("actions", trajectory->at("actions"));
    arrays.emplace("rewards", trajectory->at("rewards"));
    arrays.emplace("terminations", trajectory->at("terminated"));
    arrays.emplace("truncations", trajectory->at("truncated"));
    return [this, trajectory, arrays = std::move(arrays)] {
      const std::string group = fmt::format("episode_{}", trajectory->index);
      for (const auto& array : arrays) file_.write(group + "/" + array.first, array.second);
      file_.set_attribute(group, "id", trajectory->index);
      file_.set_attribute(group, "total_steps", trajectory->steps);
      file_.set_attribute(group, "key", trajectory->data.metadata["key"]);
      ++episodes_;
      steps_ += trajectory->steps;
    };
  }

  void finish() override {
    file_.close();
    Json spaces;
    for (const std::string& name : destination_.inputs()) {
      const int side = destination_.image_size;
      spaces[name] = name == "pixels"
                         ? box("uint8", {side, side, 3}, 0, 255)
                         : box("float32", {name == "agent_pos" ? 2 : 3}, 0, push::kArenaPx);
    }
    const std::string& folder = destination_.name;
    const std::string stem = folder.substr(0, folder.find_last_not_of("0123456789") + 1);
    const bool is_versioned = stem != folder && stem.ends_with("-v");
    const Json environment = {{"id", "demoforge/Push-v1"},
                              {"entry_point", "demoforge.push:PushEnv"},
                              {"kwargs", destination_.environment_arguments()},
                              {"additional_wrappers", Json::array()}};
    const Box& bounds = push::kActionBounds;
    const Json metadata = {
        {"dataset_id", destination_.name + (is_versioned ? "" : "-v0")},
        {"minari_version", kMinariVersion},
        {"data_format", "hdf5"},
        {"jpeg_encoding", false},
        {"total_episodes", episodes_},
        {"total_steps", steps_},
        {"env_spec", environment.dump()},
        {"observation_space", Json{{"type", "Dict"}, {"subspaces", spaces}}.dump()},
        {"action_space", box("float32", {2}, bounds.low.x, bounds.high.x).dump()}};
    write_file(data_folder() / "metadata.json",
               metadata.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

 private:
  fs::path data_folder() const {
    fs::create_directories(destination_.folder / "data");
    return destination_.folder / "data";
  }

  Destination destination_;
  Hdf5File file_;
  size_t episodes_ = 0;
  size_t steps_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_minari_sink(const Destination& destination) {
  return std::make_unique<MinariSink>(destination);
}

}  // namespace demoforge::exports
