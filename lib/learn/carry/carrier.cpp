#include "demoforge/learn/carry/carrier.h"

#include "demoforge/core/profile.h"
#include "demoforge/learn/carry/inputs.h"
#include "demoforge/learn/carry/networks.h"
#include "demoforge/learn/run.h"

namespace demoforge::learn {
namespace {

std::shared_ptr<Network> make_network(const Json& recipe) {
  static std::mutex mutex;  // libtorch has one generator
  const std::lock_guard lock(mutex);
  seed_networks(recipe["seed"]);
  const Json& model = recipe["model"];
  return model["kind"] == "teacher" ? make_teacher(model["encoder"]) : make_student();
}

}  // namespace

Carrier::Carrier(const Json& recipe, const std::string& device)
    : is_teacher_(recipe["model"]["kind"] == "teacher"), model_(make_network(recipe), device) {}

std::shared_ptr<Carrier> Carrier::load(const fs::path& run, const std::string& device) {
  const FinishedRun finished(run, "carry");
  auto carrier = std::make_shared<Carrier>(finished.description["recipe"], device);
  carrier->model_.load_weights(finished.weights, run.string());
  carrier->max_spheres_ = finished.status().value("spheres", carry::kMaxSpheres);
  return carrier;
}

carry::Action Carrier::query(const Batch& inputs) const {
  const Stage stage("network");
  return model_.predict("actions", inputs).values<carry::Action>().front();
}

carry::Policy::Actor Carrier::actor() const {
  if (is_teacher_) {
    return [this, view = TeacherView(), random = Random(0)](const carry::Observation& now) mutable {
      view.see(now);
      const TeacherView shown = shuffles_ ? view.shuffled(random) : view;
      return query(TeacherView::batch_of(std::array{&shown}));
    };
  }
  return [this, past = std::vector<Touch>()](const carry::Observation& now) mutable {
    past.emplace_back(now.own, now.contacts);
    return query(StudentView::batch_of(std::array{StudentView{past}}));
  };
}

}  // namespace demoforge::learn
