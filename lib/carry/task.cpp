#include "demoforge/carry/task.h"

#include "demoforge/carry/plan.h"
#include "demoforge/carry/record.h"
#include "demoforge/carry/replayer.h"

namespace demoforge::carry {
namespace {

constexpr const char* kDescription =
    R"(A wheel-legged robot follows velocity commands with loose spheres on a flat plate, after S2M-Trek
(Chen et al., 2026). It is simulated in MuJoCo, in SI units, at 50 steps a second. An episode of N
steps with S spheres holds, as they were before each action:

| array | type and shape | contents |
|---|---|---|
| `proprioception` | float32 [N,12] | speed, yaw rate, roll, pitch, their two rates; commanded speed and yaw rate; previous action |
| `spheres` | float32 [N,S,9] | position, velocity and spin, relative to the plate |
| `contact_maps` | bool [N,16,16] | cells that a sphere touches, from the back and from the right |
| `configurations` | float32 [N,23] | the base's position and quaternion, and 16 joint angles |
| `controller_states` | float32 [N,8] | the whole-body controller's setpoints and integrators |
| `kicks` | float32 [N,S,2] | velocity added to each sphere as the step starts |
| `actions`, `teacher_actions` | float32 [N,4] | executed, and chosen by the teacher: roll, pitch, acceleration, yaw rate |
| `rewards` | float64 [N] | |
| `terminated`, `truncated` | bool [N] | a sphere dropped; 20 s have passed |
| `metadata` | JSON text | seed, model file, MuJoCo version, policies, outcome |
)";

class CarryTask final : public dataset::Task {
 public:
  explicit CarryTask(PolicyLoader load_policy) : load_policy_(std::move(load_policy)) {}

  std::string name() const override { return "carry"; }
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
    const size_t steps = Record(episode).steps();
    return dataset::summarize_episode(episode, steps, {"spheres", "actions"},
                                      {"spheres", "strict", "margin", "model"});
  }

 private:
  PolicyLoader load_policy_;
};

}  // namespace

std::shared_ptr<const dataset::Task> make_task(PolicyLoader load_policy) {
  return std::make_shared<CarryTask>(std::move(load_policy));
}

}  // namespace demoforge::carry
