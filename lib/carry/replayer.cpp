#include "demoforge/carry/replayer.h"

#include "demoforge/carry/policy.h"
#include "demoforge/carry/record.h"
#include "demoforge/core/error.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/compare.h"

namespace demoforge::carry {
namespace {

bool is_action(Action action) {
  return std::ranges::all_of(action, [](float value) { return std::abs(value) <= 1; });
}

class CarryReplayer final : public dataset::Replayer {
 public:
  explicit CarryReplayer(dataset::ReplayContext context) : context_(std::move(context)) {
    context_.refuse_options("carry");
  }

  dataset::Replay replay(const dataset::Episode& episode) const override {
    const Record record(episode);
    dataset::Replay replay;
    if (const auto obstacle = find_obstacle(record)) return {{*obstacle}};

    // The hand controller's labels can be worked out again; a network's cannot.
    const auto hand = make_hand_policy();
    const Policy::Actor teach = record.metadata["teacher"] == "hand" ? hand->actor() : nullptr;
    if (!teach) replay.skipped.push_back({"teacher_actions", "a network chose them"});
    Recorder recorder(record.scenario());
    for (size_t i = 0; i < record.steps() && !recorder.referee().done(); ++i) {
      recorder.step(record.actions[i],
                    teach ? teach(recorder.referee().observe()) : record.teacher_actions[i]);
    }
    if (!recorder.referee().done() || recorder.referee().motion().diverged) {
      replay.failed.push_back({"end", "the episode stops early, or diverges", record.steps() - 1});
    }
    compare_episodes(episode, recorder.finish(record.metadata), replay);
    for (const char* name : {"margin", "speed_error", "yaw_error"}) {
      replay.measures[name] = record.metadata[name];
    }
    return replay;
  }

 private:
  // Why the episode cannot be played at all.
  std::optional<dataset::Finding> find_obstacle(const Record& record) const {
    const std::string engine = record.metadata["engine"];
    if (engine != engine_version()) {
      return dataset::Finding{
          "engine", fmt::format("made with {}, and replays exactly only there; this build has {}",
                                shorten(engine), engine_version())};
    }
    const auto count = static_cast<int>(record.count);
    if (context_.read_asset(model_path(count)) != format_model(count)) {
      return dataset::Finding{"model", model_path(count) + " is not the task's robot"};
    }
    for (size_t i = 0; i < record.steps(); ++i) {
      if (is_action(record.actions[i]) && is_action(record.teacher_actions[i])) continue;
      return dataset::Finding{"actions", "outside [-1, 1]", i};
    }
    return std::nullopt;
  }

  dataset::ReplayContext context_;
};

}  // namespace

std::unique_ptr<dataset::Replayer> make_replayer(dataset::ReplayContext context) {
  return std::make_unique<CarryReplayer>(std::move(context));
}

}  // namespace demoforge::carry
