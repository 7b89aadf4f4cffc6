#include "demoforge/learn/carry/dagger.h"

#include <set>

#include "demoforge/carry/record.h"
#include "demoforge/carry/task.h"
#include "demoforge/core/error.h"
#include "demoforge/dataset/generate.h"
#include "demoforge/learn/carry/carrier.h"
#include "demoforge/learn/carry/inputs.h"
#include "demoforge/learn/data.h"
#include "demoforge/learn/trainer.h"

namespace demoforge::learn {
namespace {

using PolicyPointer = std::shared_ptr<const carry::Policy>;

// The steps that a student learns from.
class Lessons {
 public:
  explicit Lessons(std::string teacher) : teacher_(std::move(teacher)) {}

  const std::set<size_t>& counts() const { return counts_; }

  void add(const dataset::Release& release, const Execution& execution) {
    load_episodes(release, execution, by_key_, [&](const auto& /*key*/, const auto& episode) {
      return convert(carry::Record(episode));
    });
    steps_.clear();
    for (const auto& [key, episode] : by_key_) {
      counts_.insert(episode.spheres);
      for (size_t step = 0; step < episode.labels.size(); ++step)
        steps_.push_back({&episode, step});
    }
  }

  Batch draw(size_t size, Random& random) const {
    std::vector<StudentView> views;
    std::vector<float> labels;
    for (size_t i = 0; i < size; ++i) {
      const auto& [episode, step] = steps_[random.below(steps_.size())];
      views.push_back({std::span(episode->touches).first(step + 1), random.below(2) == 1});
      const carry::Action label = episode->labels[step];
      for (const float value : views.back().mirrored ? mirror(label) : label)
        labels.push_back(value);
    }
    Batch batch = StudentView::batch_of(views);
    std::ranges::copy(labels, add_floats(batch, "actions", {size, 4}).begin());
    return batch;
  }

 private:
  struct Labelled {
    size_t spheres;
    std::vector<Touch> touches;
    std::vector<carry::Action> labels;
  };

  Labelled convert(const carry::Record& record) const {
    if (record.metadata["teacher"] != teacher_) {
      throw InputError("its teacher is {}, but dagger.teacher is {}",
                       record.metadata["teacher"].dump(), teacher_);
    }
    Labelled episode{
        record.count, {}, {record.teacher_actions.begin(), record.teacher_actions.end()}};
    for (size_t step = 0; step < record.steps(); ++step) {
      episode.touches.emplace_back(record.proprioception[step], record.contact_maps[step]);
    }
    return episode;
  }

  std::string teacher_;
  std::set<size_t> counts_;
  std::map<std::string, Labelled> by_key_;
  std::vector<std::pair<const Labelled*, size_t>> steps_;
};

PolicyPointer open_teacher(const Recipe& recipe) try {
  const std::string name = recipe.settings["dagger"]["teacher"];
  if (name == "hand") return carry::make_hand_policy();
  PolicyPointer teacher = Carrier::load(recipe.folder / name, "cpu");
  if (!teacher->sees_spheres()) throw InputError("{} is a student, which cannot teach", name);
  return teacher;
} catch (const InputError& error) {
  throw InputError("{}: dagger.teacher: {}", recipe.source, error.what());
}

// The first round lets the teacher act half of the time; the others, never.
Json pipeline_of_round(const Json& recipe, int64_t round, size_t spheres, const Json& teacher) {
  const uint64_t seed = derive_seed(fmt::format("round {} {}", recipe["seed"].dump(), round));
  return {{"task", "carry"},
          {"seed", std::to_string(seed)},
          {"keep", "all"},
          {"carry",
           {{"spheres", spheres},
            {"episodes", recipe["dagger"]["episodes"]},
            {"teacher", teacher == "hand" ? "hand" : "teacher"},
            {"student", "student"},
            {"teacher_share", round == 1 ? 0.5 : 0.0}}},
          {"release", {{"name", fmt::format("dagger-round-{}", round)}}}};
}

}  // namespace

Json train_student(const Recipe& recipe, const std::vector<std::string>& data_folders,
                   const fs::path& folder, const Workplace& workplace) {
  const Execution& execution = workplace.execution;
  const PolicyPointer teacher = open_teacher(recipe);
  Json settings = recipe.settings;
  settings["dagger"]["teacher"] = teacher->name();
  Lessons lessons(teacher->name());
  const Json data = for_each_release(data_folders, "carry", workplace.tasks, execution.workers,
                                     [&](const auto& release) { lessons.add(release, execution); });
  const size_t spheres = *lessons.counts().rbegin();
  const auto student = std::make_shared<Carrier>(settings, workplace.device);
  const dataset::Tasks tasks = {carry::make_task(
      [&](const fs::path& role) { return role == "teacher" ? teacher : student; })};
  RunWriter run(folder, {{"recipe", settings}, {"data", data}});

  const int64_t updates_per_round = settings["dagger"]["updates_per_round"];
  const int64_t rounds = settings["dagger"]["rounds"];
  int64_t loaded_rounds = 0;
  double survival = 0;
  const auto catch_up = [&](int64_t updates, const Json& /*status*/) {
    while (loaded_rounds < std::min(updates / updates_per_round, rounds)) {
      const int64_t round = ++loaded_rounds;
      const fs::path output = folder / "rounds" / std::to_string(round);
      if (!fs::exists(output / dataset::kManifestName)) {
        const Json pipeline = pipeline_of_round(settings, round, spheres, teacher->name());
        dataset::generate(
            {dataset::Pipeline::resolve(pipeline, {}, tasks, recipe.source, {}), {}, {}}, output,
            execution);
      }
      const dataset::Release release(output, tasks);
      lessons.add(release, execution);
      const Json& totals = release.manifest()["totals"];
      survival = totals["successes"].get<double>() / totals["episodes"].get<double>();
    }
  };
  Json table = settings["train"];
  table["updates"] = (rounds + 1) * updates_per_round;
  table["checkpoint_every"] = updates_per_round;
  train(student->model(),
        {.settings = table,
         .draw_batch = [&](size_t size, Random& random) { return lessons.draw(size, random); },
         .prepare = catch_up,
         .status =
             [&] {
               Json status = {{"spheres", spheres}, {"round", loaded_rounds}};
               if (loaded_rounds > 0) status["round_success"] = survival;
               return status;
             },
         .note = workplace.note},
        run);
  return summarize_run(run, student->model());
}

}  // namespace demoforge::learn
