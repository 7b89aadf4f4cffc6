#include "demoforge/learn/carry/experience.h"

#include "demoforge/core/parallel.h"

namespace demoforge::learn {
namespace {

constexpr float kDiscount = 0.99F;
constexpr float kTraceDecay = 0.95F;
constexpr double kReviewShare = 0.15;  // of episodes, which have fewer spheres than the stage

// The critic alone is told how near the next command and the next kick are.
std::array<float, kClockFeatures> clock_at(int step) {
  const auto nearness = [&](int first_step) {
    constexpr int kPeriod = carry::kPeriodSteps;
    const float passed = static_cast<float>((step + kPeriod - first_step) % kPeriod) / kPeriod;
    return 2 * passed * passed - 1;
  };
  return {nearness(carry::kFirstCommandStep), nearness(carry::kFirstKickStep)};
}

// 0 for a group as compact as at the start, and 1 for one that cannot keep clear of the edges.
double spread_of(const carry::Referee& referee) {
  Box box;
  for (const carry::Sphere& sphere : referee.observe().spheres) box.include({sphere.x, sphere.y});
  const auto excess = [](double side) { return std::max(side - 0.16, 0.0) / 0.14; };
  const Vec2 excesses = {excess(box.size().x), excess(box.size().y)};
  return dot(excesses, excesses);
}

float training_reward(const carry::Referee& referee, carry::Action action, double spread_before,
                      const ExplorerSettings& settings) {
  constexpr double kSafeAcceleration = 0.66;
  const double haste = std::max(std::abs(action[2]) - kSafeAcceleration, 0.0);
  const double yaw_error = referee.yaw_error();
  const double yaw_term = carry::yaw_reward(0) - settings.turn_cost * yaw_error * yaw_error;
  const double by_second = yaw_term - carry::yaw_reward(yaw_error) - settings.haste_cost * haste -
                           settings.lag_cost * referee.speed_error();
  return static_cast<float>(referee.reward() + carry::kStepSeconds * by_second -
                            settings.spread_cost * (spread_of(referee) - spread_before));
}

}  // namespace

void estimate_advantages(std::span<Transition> steps, size_t robots) {
  for (Transition& last : steps.last(robots)) last.advantage = 0;
  for (size_t i = steps.size() - robots; i-- > 0;) {
    Transition& step = steps[i];
    const Transition& next = steps[i + robots];
    // A time-out ends nothing in the world, so the last state's own value stands in for the rest.
    float future = next.value + kTraceDecay * next.advantage;
    if (step.timed_out) future = step.value;
    if (step.dropped) future = 0;
    step.advantage = step.reward + kDiscount * future - step.value;
  }
}

Explorer::Explorer(std::unique_ptr<carry::Fleet> fleet, size_t robots, Curriculum& curriculum,
                   const ExplorerSettings& settings, Random& random)
    : fleet_(std::move(fleet)), curriculum_(curriculum), settings_(settings), views_(robots) {
  for (size_t robot = 0; robot < robots; ++robot) restart(robot, random);
}

void Explorer::restart(size_t robot, Random& random) {
  int spheres = curriculum_.spheres();
  if (random.uniform(0, 1) < kReviewShare) spheres = 1 + static_cast<int>(random.below(spheres));
  fleet_->reset(robot, {random.next(), spheres});
  views_[robot] = {};
  views_[robot].see(fleet_->referee(robot).observe());
}

std::vector<carry::Action> Explorer::choose(const Model& teacher, std::span<Transition> row,
                                            Random& random) {
  struct Answer {
    carry::Action mean, deviation;
    float value;
  };
  std::vector<const Transition*> steps;
  for (size_t robot = 0; robot < row.size(); ++robot) {
    row[robot].view = settings_.shuffles_slots ? views_[robot].shuffled(random) : views_[robot];
    row[robot].clock = clock_at(fleet_->referee(robot).score().steps);
    steps.push_back(&row[robot]);
  }
  const dataset::Array answers = teacher.predict("explore", batch_of(steps));
  std::vector<carry::Action> actions;
  for (const Answer& answer : answers.values<Answer>()) {
    Transition& step = row[actions.size()];
    step.value = answer.value;
    for (size_t i = 0; i < step.action.size(); ++i) {
      const float noise = random.normal();
      step.action[i] = answer.mean[i] + answer.deviation[i] * noise;
      step.surprise += 0.5F * noise * noise + std::log(answer.deviation[i]);
    }
    actions.push_back(step.action);
  }
  return actions;
}

std::vector<Transition> Explorer::collect(const Model& teacher, size_t horizon, Random& random) {
  const size_t robots = views_.size();
  std::vector<Transition> steps((horizon + 1) * robots);
  std::vector<double> spreads(robots);
  for (size_t time = 0; time < horizon; ++time) {
    throw_if_interrupted();
    const std::span<Transition> row = std::span(steps).subspan(time * robots, robots);
    for (size_t robot = 0; robot < robots; ++robot)
      spreads[robot] = spread_of(fleet_->referee(robot));
    fleet_->step(choose(teacher, row, random));
    for (size_t robot = 0; robot < robots; ++robot) {
      const carry::Referee& referee = fleet_->referee(robot);
      row[robot].reward = training_reward(referee, row[robot].action, spreads[robot], settings_);
      row[robot].dropped = referee.terminated();
      row[robot].timed_out = referee.truncated();
      views_[robot].see(referee.observe());
      if (!referee.done()) continue;
      curriculum_.add(referee.scenario().spheres(), referee.score());
      restart(robot, random);
    }
  }
  choose(teacher, std::span(steps).last(robots), random);
  estimate_advantages(steps, robots);
  steps.resize(horizon * robots);
  return steps;
}

Batch Explorer::batch_of(std::span<const Transition* const> steps) {
  const size_t size = steps.size();
  std::vector<const TeacherView*> views;
  double sum = 0;
  double squares = 0;
  for (const Transition* step : steps) {
    views.push_back(&step->view);
    sum += step->advantage;
    squares += step->advantage * step->advantage;
  }
  const double mean = sum / static_cast<double>(size);
  const double spread =
      std::sqrt(std::max(squares / static_cast<double>(size) - mean * mean, 1e-12));

  Batch batch = TeacherView::batch_of(views);
  float* clock = add_floats(batch, "clock", {size, kClockFeatures}).data();
  float* actions = add_floats(batch, "actions", {size, 4}).data();
  float* surprise = add_floats(batch, "surprise", {size}).data();
  float* advantages = add_floats(batch, "advantages", {size}).data();
  float* returns = add_floats(batch, "returns", {size}).data();
  for (const Transition* step : steps) {
    clock = std::ranges::copy(step->clock, clock).out;
    actions = std::ranges::copy(step->action, actions).out;
    *surprise++ = step->surprise;
    *advantages++ = static_cast<float>((step->advantage - mean) / spread);
    *returns++ = step->value + step->advantage;
  }
  return batch;
}

}  // namespace demoforge::learn
