#include "demoforge/push/task.h"

#include "demoforge/push/original_layout.h"
#include "demoforge/push/plan.h"
#include "demoforge/push/record.h"
#include "demoforge/push/replayer.h"

namespace demoforge::push {
namespace {

constexpr const char* kDescription =
    R"(A round pusher moves a font's glyph onto a goal, in the world of Push Any Letter (Lixin Xu, 2026).
Units are pixels and radians, with y down, at 20 steps a second. An episode of N steps holds:

| array | type and shape | contents |
|---|---|---|
| `observations`, `next_observations` | float32 [N,8] | pusher x, y; glyph x, y, angle; goal x, y, angle |
| `actions` | float32 [N,2] | the pusher's target |
| `labels` (recovery data only) | float32 [N,2] | the target that the planner would have chosen |
| `rewards`, `timestamps` | float64 [N] | coverage over the threshold, at most 1; seconds |
| `terminated`, `truncated` | bool [N] | goal reached; out of steps |
| `images` (if stored) | uint8 [N,S,S,3] | the frame before each action |
| `metadata` | JSON text | letter, body file, reset options, physics, outcome |
)";

class PushTask final : public dataset::Task {
 public:
  explicit PushTask(PolicyLoader load_policy) : load_policy_(std::move(load_policy)) {}

  std::string name() const override { return "push"; }
  int generator_version() const override { return kGeneratorVersion; }
  std::string description() const override { return kDescription; }

  std::unique_ptr<dataset::Plan> plan(Json& pipeline,
                                      const dataset::PlanContext& context) const override {
    return make_plan(pipeline, context, load_policy_);
  }

  std::unique_ptr<dataset::Replayer> replayer(dataset::ReplayContext context) const override {
    return make_replayer(std::move(context));
  }

  dataset::Summary summarize(const dataset::Episode& episode) const override {
    dataset::Summary summary = dataset::summarize_episode(episode, Record(episode).steps(),
                                                          {"observations", "actions"}, {});
    summary.columns = index_columns(episode.metadata);
    return summary;
  }

  std::optional<dataset::ForeignRelease> open_foreign(const fs::path& folder) const override {
    return open_original_layout(*this, folder);
  }

 private:
  PolicyLoader load_policy_;
};

}  // namespace

std::shared_ptr<const dataset::Task> make_task(PolicyLoader load_policy) {
  return std::make_shared<PushTask>(std::move(load_policy));
}

Json index_columns(const Json& metadata) {
  const double degrees = parse_start(metadata["reset_options"]).goal.angle * 180 / portable::kPi;
  Json columns = {{"letter", metadata["letter"]},
                  {"goal_degrees", std::round(degrees * 1e6) / 1e6},
                  {"coverage", metadata["coverage"]}};
  if (metadata.contains("body") && metadata["body"].is_string()) columns["body"] = metadata["body"];
  return columns;
}

}  // namespace demoforge::push
