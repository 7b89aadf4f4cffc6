#include "demoforge/core/parallel.h"
#include "demoforge/learn/shelf/courses.h"
#include "demoforge/learn/shelf/jobs.h"

namespace demoforge::learn {

Json train_shelf(const Recipe& recipe, const std::vector<std::string>& data, const fs::path& folder,
                 const Workplace& workplace) {
  const Json& settings = recipe.settings;
  const ShelfStates states = ShelfStates::load(data, workplace);
  Mind mind(settings, states.voxel_mm, workplace.device);
  const Json description = {
      {"recipe", settings}, {"data", states.data}, {"setup", {{"voxel_mm", states.voxel_mm}}}};
  const RunWriter whole(folder, description);

  // Side by side, since libtorch gains little from two threads on one such network.
  const std::vector<std::vector<std::string>> lanes = {{"belief"}, {"estimator", "policies"}};
  const int workers = workplace.execution.workers;
  std::mutex mutex;
  Json summary;
  std::array<double, 2> seconds{};
  parallel_for(lanes.size(), workers, [&](size_t lane) {
    for (const std::string& stage : lanes[lane]) {
      Json table = settings["train"];
      table["updates"] = settings["updates"][stage];
      Lesson lesson = make_shelf_lesson(stage, table, mind, states);
      lesson.note = [&](const std::string& text) { workplace.note(stage + ": " + text); };
      lesson.math_threads = std::max(workers / 2, 1);
      RunWriter run(folder / stage, description);
      Model& model = *mind.stages().at(stage);
      train(model, lesson, run);
      const std::lock_guard lock(mutex);
      summary[stage] = summarize_run(run, model);
      seconds[lane] += summary[stage].value("seconds", 0.0);
    }
  });
  summary["seconds"] = workers > 1 ? std::max(seconds[0], seconds[1]) : seconds[0] + seconds[1];
  summary["weights_sha256"] = mind.weights_sha256();
  return summary;
}

}  // namespace demoforge::learn
