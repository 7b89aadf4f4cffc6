#include "demoforge/learn/shelf/mind.h"

#include "demoforge/core/error.h"
#include "demoforge/core/sha256.h"
#include "demoforge/learn/run.h"

namespace demoforge::learn {
namespace {

std::shared_ptr<Network> make_seeded_estimator(const Json& recipe, const shelf::Grid& grid,
                                               size_t heads) {
  seed_networks(recipe["seed"]);
  return make_estimator(recipe["model"], grid, Resolvability::inputs(heads), heads);
}

}  // namespace

Mind::Mind(const Json& recipe, int voxel_mm, const std::string& device)
    : grid(voxel_mm),
      image_size(recipe["model"]["image_size"]),
      heads(recipe["model"]["grasp_head"] ? 3 : 2),
      estimator(make_seeded_estimator(recipe, grid, heads), device),
      choosers(make_choosers(grid), device),
      believer(make_believer(recipe["model"], grid, Belief::kInputs), device) {}

Mind Mind::load(const fs::path& run, const std::string& device) {
  const Json description = read_run(run);
  Mind mind(description["recipe"], description["setup"]["voxel_mm"], device);
  for (const auto& [name, model] : mind.stages()) {
    if (!fs::exists(run / name / kWeightsName))
      throw InputError("{}: {}", run.string(), kUnfinished);
    model->load_weights(FinishedRun(run / name, "shelf").weights, (run / name).string());
  }
  return mind;
}

std::string Mind::weights_sha256() const {
  return sha256(estimator.weights().digest() + choosers.weights().digest() +
                believer.weights().digest());
}

shelf::Sight Mind::look(const shelf::Scene& scene, size_t camera) const {
  return {render(scene, shelf::camera_at(camera), image_size), shelf::camera_at(camera), grid};
}

}  // namespace demoforge::learn
