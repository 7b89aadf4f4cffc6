#include "demoforge/learn/carry/ppo.h"

#include "demoforge/learn/carry/experience.h"

namespace demoforge::learn {
namespace {

constexpr int64_t kHorizon = 128;
constexpr int64_t kRobots = 64;
constexpr int64_t kIterationSteps = kRobots * kHorizon;
// Robots start afresh at each checkpoint, so that a resumed run is like an unbroken one.
constexpr int64_t kCheckpointIterations = 125;

int64_t divide_up(int64_t count, int64_t size) {
  return (count + size - 1) / size;
}

// Deals out each iteration's steps in shuffled batches, and collects more when they are used up.
class PpoCourse {
 public:
  PpoCourse(const Model& teacher, const Json& recipe, int workers)
      : teacher_(teacher),
        table_(recipe["ppo"]),
        workers_(workers),
        updates_per_epoch_(divide_up(kIterationSteps, recipe["train"]["batch"])),
        reduced_iterations_(divide_up(table_["reduced_steps"], kIterationSteps)),
        curriculum_(table_["first_spheres"].get<int>()) {}

  int64_t updates_per_iteration() const {
    return updates_per_epoch_ * table_["epochs"].get<int64_t>();
  }
  int64_t iterations() const {
    return reduced_iterations_ + divide_up(table_["mujoco_steps"], kIterationSteps);
  }

  void resume(int64_t updates, const Json& status) {
    updates_ = updates;
    curriculum_ = Curriculum(status.value("spheres", curriculum_.spheres()));
    explorer_.reset();
  }

  Batch draw_batch(size_t size, Random& random) {
    if (updates_ % updates_per_iteration() == 0) collect(random);
    const size_t first = updates_++ % updates_per_epoch_ * size;
    if (first == 0) random.shuffle(order_);
    return Explorer::batch_of(
        std::span(order_).subspan(first, std::min(size, order_.size() - first)));
  }

  Json status() const {
    Json status = curriculum_.status();
    status["steps"] = divide_up(updates_, updates_per_iteration()) * kIterationSteps;
    return status;
  }

 private:
  void collect(Random& random) {
    const int64_t iteration = updates_ / updates_per_iteration();
    const bool reduced = iteration < reduced_iterations_;
    // Fewer robots for longer, so that the little time in MuJoCo covers whole episodes.
    const size_t robots = reduced ? kRobots : kRobots / 4;
    if (!explorer_ || iteration == reduced_iterations_) {
      explorer_.emplace(
          reduced ? carry::make_reduced_fleet(robots, table_["variation"])
                  : carry::make_full_fleet(robots, workers_),
          robots, curriculum_,
          ExplorerSettings{table_["shuffle_slots"], table_["spread_cost"], table_["haste_cost"],
                           table_["turn_cost"], table_["lag_cost"]},
          random);
    }
    curriculum_.end_iteration();
    steps_ = explorer_->collect(teacher_, kIterationSteps / robots, random);
    order_.clear();
    for (const Transition& step : steps_) order_.push_back(&step);
  }

  const Model& teacher_;
  const Json& table_;
  int workers_;
  int64_t updates_per_epoch_;
  int64_t reduced_iterations_;
  int64_t updates_ = 0;
  Curriculum curriculum_;
  std::optional<Explorer> explorer_;
  std::vector<Transition> steps_;
  std::vector<const Transition*> order_;
};

}  // namespace

void train_teacher(Model& teacher, RunWriter& run, const Workplace& workplace) {
  PpoCourse course(teacher, run.recipe(), workplace.execution.workers);
  Json settings = run.recipe()["train"];
  settings["updates"] = course.iterations() * course.updates_per_iteration();
  settings["checkpoint_every"] = kCheckpointIterations * course.updates_per_iteration();
  train(teacher,
        {.settings = settings,
         .draw_batch = [&](size_t size, Random& random) { return course.draw_batch(size, random); },
         .prepare = [&](int64_t updates, const Json& status) { course.resume(updates, status); },
         .status = [&] { return course.status(); },
         .note = workplace.note},
        run);
}

}  // namespace demoforge::learn
