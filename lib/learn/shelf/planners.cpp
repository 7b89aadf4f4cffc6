#include "demoforge/learn/shelf/planners.h"

#include "demoforge/learn/shelf/lookahead.h"
#include "demoforge/shelf/labels.h"

namespace demoforge::learn {
namespace {

using namespace shelf;

using PushRule = std::function<bool(const Choice& gains, size_t views)>;

// DiVE's estimator and policies, with a rule for when to push.
ShelfPlanner make_hierarchy(const Mind& mind, const PushRule& wants_push) {
  return [&mind, wants_push,
          estimate = Resolvability(mind.grid, mind.heads)](const Turn& turn) mutable {
    const size_t views = turn.visited.count();
    if (views == 1) estimate = Resolvability(mind.grid, mind.heads);
    const std::array estimates = {&estimate};
    Resolvability::update(mind.estimator, estimates, {&turn.sight, 1}, {&turn.camera, 1});
    Choice choice = {.view_gain = expected_view_gain(estimate.view(), views),
                     .push_gain = expected_push_gain(estimate.push())};
    const bool pushes = turn.may_push && wants_push(choice, views);
    const std::vector<Push> candidates = pushes ? turn.candidates(mind.grid) : std::vector<Push>();
    const dataset::Array answer = mind.choosers.predict(
        pushes ? "pushes" : "views", Resolvability::batch_of(estimates, candidates));
    const std::span<const float> scores = answer.values<float>();
    if (pushes) {
      choice.push = candidates[std::ranges::max_element(scores) - scores.begin()];
    } else {
      choice.camera = best_camera(scores, turn.visited);
    }
    return choice;
  };
}

Choice choose_at_random(const Turn& turn) {
  Random random(turn.seed);
  std::array<float, kCameras> scores{};
  for (float& score : scores) score = static_cast<float>(random.uniform(0, 1));
  return {best_camera(scores, turn.visited)};
}

}  // namespace

std::vector<Push> Turn::candidates(const Grid& grid) const {
  constexpr size_t kCandidates = 20;
  Random random(seed);
  return draw_pushes(belief.occupied(), grid, kCandidates, random);
}

size_t best_camera(std::span<const float> scores, const std::bitset<kCameras>& visited) {
  std::optional<size_t> best;
  for (size_t camera = 0; camera < kCameras; ++camera) {
    if (!visited[camera] && (!best || scores[camera] > scores[*best])) best = camera;
  }
  return best.value();
}

ShelfPlanner make_shelf_planner(const std::string& method, const Mind& mind) {
  if (method == "random") return choose_at_random;
  if (method == "lookahead") return [&mind](const Turn& turn) { return look_ahead(mind, turn); };
  const std::map<std::string, PushRule> rules = {
      {"dive", [](const Choice& gains, size_t) { return gains.push_gain > gains.view_gain; }},
      {"view-only", [](const Choice&, size_t) { return false; }},
      {"push-after-2", [](const Choice&, size_t views) { return views >= 2; }},
      {"push-after-6", [](const Choice&, size_t views) { return views >= 6; }}};
  return make_hierarchy(mind, rules.at(method));
}

}  // namespace demoforge::learn
