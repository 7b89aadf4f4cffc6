#include "demoforge/push/checks.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "demoforge/core/error.h"
#include "demoforge/core/profile.h"
#include "demoforge/push/renderer.h"

namespace demoforge::push {
namespace {

constexpr double kStateTolerance = 1e-3;
constexpr double kRewardTolerance = 1e-5;
constexpr double kMaxPenetrationPx = 3;
constexpr Box kArenaBounds = {{9, 9}, {631, 631}};

// Tests one step's conditions, under their checks' names.
struct Checker {
  Findings& failed;
  size_t step;

  bool operator()(bool holds, const char* check, const char* fault) const {
    if (!holds) report(failed, {check, fault, step});
    return holds;
  }
};

template <size_t kCount>
bool all_finite(const std::array<float, kCount>& values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

bool is_safe(const Record& record, const Checker& expect) {
  const size_t step = expect.step;
  const auto columns = [](const Observation& row) {
    return std::bit_cast<std::array<float, 8>>(row);
  };
  const Action label = record.labels.empty() ? record.actions[step] : record.labels[step];
  if (!expect(all_finite(columns(record.observations[step])) &&
                  all_finite(columns(record.next_observations[step])) &&
                  all_finite(record.actions[step]) && all_finite(label) &&
                  std::isfinite(record.rewards[step]) && std::isfinite(record.timestamps[step]),
              "finite", "a value is not finite")) {
    return false;
  }
  bool inside = true;
  for (const Observation& row : {record.observations[step], record.next_observations[step]}) {
    inside = inside && kArenaBounds.contains(row.pusher()) &&
             kArenaBounds.contains(row.glyph().position) &&
             kArenaBounds.contains(row.goal().position);
  }
  return expect(kActionBounds.contains(target_of(record.actions[step])) &&
                    kActionBounds.contains(target_of(label)),
                "action_bounds", "the action is outside [28, 612]") &&
         expect(inside, "arena", "a position is outside the arena");
}

void check_bookkeeping(const Record& record, const Checker& expect) {
  const size_t step = expect.step;
  const Observation before = step == 0 ? Observation::of(record.start.state(), record.start.goal)
                                       : record.next_observations[step - 1];
  expect(difference(before, record.observations[step]) < kStateTolerance, "state",
         "the observation is not where the last step, or the reset, left off");
  expect(std::abs(record.timestamps[step] - static_cast<double>(step) / kControlHz) < 1e-6,
         "timestamps", "not the step's time");

  const double reward = record.rewards[step];
  const bool terminated = record.terminated[step] != 0;
  const bool truncated = record.truncated[step] != 0;
  const bool out_of_time = std::cmp_greater_equal(step + 1, record.rules.max_steps);
  expect(reward >= 0 && reward <= 1, "reward", "outside [0, 1]");
  expect(record.terminated[step] <= 1 && record.truncated[step] <= 1, "flags", "neither 0 nor 1");
  expect(terminated == (reward >= 1), "flags", "terminated does not follow from the reward");
  expect(truncated == (out_of_time && !terminated), "flags",
         "truncated does not follow from the step limit");
  if (step + 1 < record.steps()) {
    expect(!terminated && !truncated, "after_end", "steps follow the end of the episode");
  } else {
    expect(terminated || truncated, "flags", "the last step does not end the episode");
    expect(record.metadata["success"] == terminated, "success",
           "the recorded outcome is not that of the last step");
  }
}

void check_geometry(const Shape& shape, double glyph_radius_px, const Rules& rules,
                    const State& state, const Checker& expect) {
  const Stage stage("checks");
  const double pusher_radius_px = rules.physics.pusher_radius_px;
  expect(kArenaBounds.grown(-pusher_radius_px).contains(state.pusher) &&
             (kArenaBounds.grown(-glyph_radius_px).contains(state.glyph.position) ||
              kArenaBounds.contains(glyph::bounds(shape.body.rings, state.glyph))),
         "arena", "the pusher or the glyph is in a wall");
  expect(length(state.pusher - state.glyph.position) > glyph_radius_px + pusher_radius_px ||
             glyph::signed_distance(shape.body.rings, Frame(state.glyph).to_local(state.pusher)) >
                 pusher_radius_px - kMaxPenetrationPx,
         "penetration", "the pusher is 3 px or more inside the glyph");
}

}  // namespace

void report(Findings& failed, dataset::Finding finding) {
  const auto same = std::ranges::find(failed, finding.check, &dataset::Finding::check);
  if (same == failed.end()) {
    failed.push_back(std::move(finding));
  } else if (finding.step < same->step) {
    *same = std::move(finding);
  }
}

bool check_arrays(const Record& record, Findings& failed) {
  const Stage stage("checks");
  for (size_t step = 0; step < record.steps(); ++step) {
    const Checker expect{failed, step};
    if (!is_safe(record, expect)) return false;
    check_bookkeeping(record, expect);
  }
  return true;
}

void require_safe(const Record& record) {
  Findings failed;
  if (check_arrays(record, failed)) return;
  throw DataError("{}: {}", record.metadata["key"].get<std::string>(), failed.back().detail);
}

Motion replay_motion(const Record& record, const Shape& shape) {
  Motion motion{.first_contact_step = record.steps()};
  const double glyph_radius_px = glyph::radius(shape.body.rings);
  Environment environment(shape, record.rules, record.start);
  check_geometry(shape, glyph_radius_px, record.rules, environment.state(), {motion.failed, 0});
  for (size_t step = 0; step < record.steps() && !environment.truncated(); ++step) {
    const Checker expect{motion.failed, step};
    const double error_before = difference(environment.observe(), record.observations[step]);
    environment.step(record.actions[step]);
    const Observation& stored = record.next_observations[step];
    if (environment.state().glyph != record.start.glyph ||
        stored.glyph() != record.observations[0].glyph()) {
      motion.first_contact_step = std::min(motion.first_contact_step, step);
    }
    const double error = std::max(difference(environment.observe(), stored), error_before);
    motion.max_state_error = std::max(motion.max_state_error, error);
    if (!(error < kStateTolerance)) {
      report(motion.failed, {"state", fmt::format("the replay is {:.3g} away", error), step});
      return motion;
    }
    expect(std::abs(environment.reward() - record.rewards[step]) <= kRewardTolerance, "reward",
           "not the replay's reward");
    expect(environment.terminated() == (record.terminated[step] != 0), "flags",
           "terminated is not the replay's");
    check_geometry(shape, glyph_radius_px, record.rules, environment.state(), expect);
  }
  const Checker expect{motion.failed, record.steps() - 1};
  expect(record.metadata["success"] == environment.terminated() &&
             std::abs(environment.coverage() - record.metadata["coverage"].get<double>()) <=
                 kRewardTolerance,
         "success", "the recorded outcome is not the replay's");
  return motion;
}

void check_frames(const Record& record, const glyph::Body& body, Findings& failed) {
  const Stage stage("checks");
  Renderer renderer(body, record.rules.physics.pusher_radius_px, record.image_size);
  Bytes frame(renderer.frame_bytes());
  for (size_t step = 0; step < record.steps(); ++step) {
    renderer.draw(record.observations[step], frame);
    if (std::memcmp(frame.data(), record.frame(step).data(), frame.size()) != 0) {
      return report(failed, {"frames", "not the rendering of its observation", step});
    }
  }
}

}  // namespace demoforge::push
