#include "demoforge/learn/carry/curriculum.h"

namespace demoforge::learn {
namespace {

constexpr size_t kWindowEpisodes = 64;
constexpr int kStreakIterations = 3;

}  // namespace

void Curriculum::add(int spheres, const carry::Score& score) {
  if (spheres != spheres_) return;
  window_.push_back(score);
  if (window_.size() > kWindowEpisodes) window_.pop_front();
}

carry::Score Curriculum::total() const {
  carry::Score total;
  for (const carry::Score& score : window_) {
    total.steps += score.steps;
    total.margin_sum += score.margin_sum;
    total.near_edge_steps += score.near_edge_steps;
    total.overflow_steps += score.overflow_steps;
    total.speed_error_sum += score.speed_error_sum;
    total.yaw_error_sum += score.yaw_error_sum;
  }
  return total;
}

bool Curriculum::criteria_hold() const {
  const carry::Score all = total();
  return window_.size() == kWindowEpisodes &&
         all.steps >= 0.85 * kWindowEpisodes * carry::kEpisodeSteps &&
         all.mean(all.margin_sum) >= 0.06 && all.mean(all.near_edge_steps) <= 0.05 &&
         all.mean(all.overflow_steps) <= 0.01 && all.tracked_commands();
}

void Curriculum::end_iteration() {
  streak_ = criteria_hold() ? streak_ + 1 : 0;
  if (streak_ >= kStreakIterations && spheres_ < carry::kMaxSpheres)
    *this = Curriculum(spheres_ + 1);
}

Json Curriculum::status() const {
  if (window_.empty()) return {{"spheres", spheres_}};
  const auto survivors = std::ranges::count_if(window_, &carry::Score::survived);
  const carry::Score all = total();
  return {{"spheres", spheres_},
          {"train_success", static_cast<double>(survivors) / static_cast<double>(window_.size())},
          {"margin", all.mean(all.margin_sum)}};
}

}  // namespace demoforge::learn
