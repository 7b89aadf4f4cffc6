#include "demoforge/push/demonstrate.h"

#include "demoforge/core/profile.h"
#include "demoforge/push/record.h"

namespace demoforge::push {
namespace {

using dataset::Rejection;

// Policies copy pauses and sudden moves, so the planners' own episodes are bounded in both. The
// reference planner aims straight at far contacts by design, and so has no bound on jumps.
constexpr size_t kMaxIdleRun = 40;
constexpr double kMaxActionJumpPx = 160;
constexpr double kFullNoiseAimPx = 32;

// A sum of four uniform draws: nearly normal, and free of glibc's logarithm.
double unit_noise(Random& random) {
  double sum = 0;
  for (int i = 0; i < 4; ++i) sum += random.uniform(-1, 1);
  return sum * std::sqrt(0.75);
}

// The noise shrinks with the push, or the last pixel could never be reached.
Action disturb(Action action, Vec2 pusher, double noise_px, Random& random) {
  const double share = std::min(1.0, length(target_of(action) - pusher) / kFullNoiseAimPx);
  const Vec2 noise{unit_noise(random), unit_noise(random)};
  return action_towards(target_of(action) + noise * (noise_px * share));
}

}  // namespace

Demonstrator::Demonstrator(std::shared_ptr<const Shape> shape, const Method& method)
    : shape_(std::move(shape)),
      method_(method),
      planner_(make_planner(method.planner, *shape_, method.rules)) {}

std::variant<dataset::Episode, Rejection> Demonstrator::demonstrate(const GoalChoice& goal,
                                                                    uint64_t seed,
                                                                    Json metadata) const {
  Random random(seed);
  const Start start = sample_start(*shape_, method_.rules, goal, random);
  Environment environment(*shape_, method_.rules, start);
  Controller controller = planner_->controller(start.goal, random.next());
  const Policy::Actor actor =
      method_.policy ? method_.policy->actor(*shape_, random.next()) : nullptr;
  const bool labelled = actor || method_.noise_px > 0;
  Recorder recorder;
  while (!environment.done()) {
    const Stage stage("plan");
    std::optional<Action> label = controller(environment.state());
    if (!label && method_.keep_failures) {
      controller = planner_->controller(start.goal, random.next());
      label = controller(environment.state());
    }
    if (!label) return Rejection{"gave_up"};
    Action action = actor ? actor(environment.observe()) : *label;
    if (method_.noise_px > 0) {
      action = disturb(action, environment.state().pusher, method_.noise_px, random);
    }
    recorder.step(environment, action, labelled ? label : std::nullopt);
  }
  if (!environment.terminated() && !method_.keep_failures) return Rejection{"out_of_time"};

  dataset::Episode episode = recorder.finish(environment, shape_->body, start, std::move(metadata));
  if (!labelled && environment.terminated()) {
    const Record record(episode);
    if (longest_idle_run(record) > kMaxIdleRun) return Rejection{"idle"};
    if (method_.planner == "fast" && largest_action_jump_px(record) > kMaxActionJumpPx) {
      return Rejection{"action_jump"};
    }
  }
  const uint64_t frame_bytes = uint64_t{3} * method_.image_size * method_.image_size;
  if (episode.raw_bytes() + frame_bytes * environment.steps() > dataset::kMaxEpisodeBytes) {
    return Rejection{"too_large"};
  }
  if (method_.image_size > 0) add_frames(episode, shape_->body, method_.image_size);
  return episode;
}

}  // namespace demoforge::push
