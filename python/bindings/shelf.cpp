#include "demoforge/core/error.h"
#include "demoforge/core/settings.h"
#include "demoforge/shelf/exploration.h"
#include "demoforge/shelf/layout.h"
#include "support.h"

namespace demoforge::python {
namespace {

using dataset::Dtype;
using shelf::Exploration;

Exploration start(uint64_t seed, const std::string& settings_text) {
  const Json settings = resolve_settings(
      parse_argument(settings_text), Schema(Schema::load("shelf-environment")), "the environment");
  const nb::gil_scoped_release released;
  Random random(seed);
  shelf::Scene scene = shelf::draw_scene(
      {.tier = settings["tier"], .objects = settings["objects"], .must_hide = true}, random);
  return {std::move(scene), settings["image_size"], random.next()};
}

// Each action gives a new state, so threads can share the old one.
template <class Act>
Exploration after(const Exploration& before, const Act& act) {
  if (before.done()) throw Error("the episode is over; call reset");
  const nb::gil_scoped_release released;
  Exploration world = before;
  act(world);
  return world;
}

Exploration view(const Exploration& before, int64_t camera) {
  if (camera < 0 || camera >= static_cast<int64_t>(shelf::kCameras)) {
    throw InputError("camera: expected 0 to {}, not {}", shelf::kCameras - 1, camera);
  }
  return after(before, [&](Exploration& world) { world.view(camera); });
}

Exploration push(const Exploration& before, float x, float y, float angle) {
  const shelf::Push chosen = {x, y, angle};
  if (!chosen.is_plausible()) {
    throw InputError("push: expected a point on the shelf, and an angle within 30 degrees");
  }
  return after(before, [&](Exploration& world) { world.push(chosen); });
}

nb::dict images_of(const Exploration& world) {
  const auto side = static_cast<uint64_t>(world.image().size);
  nb::dict images;
  images["depth"] = copy_to_numpy<float>(world.image().depth, Dtype::kFloat32, {side, side});
  images["classes"] = copy_to_numpy<uint8_t>(world.image().classes, Dtype::kUint8, {side, side});
  return images;
}

}  // namespace

void bind_shelf(nb::module_& module) {
  nb::class_<Exploration>(module, "Exploration")
      .def_static("start", start)
      .def("view", view)
      .def("push", push)
      .def("images", images_of)
      .def("camera", &Exploration::camera)
      .def("remaining", [](const Exploration& world) { return shelf::kBudget - world.spent(); })
      .def("hidden", &Exploration::hidden)
      .def("found", &Exploration::found)
      .def("objects", [](const Exploration& world) {
        return copy_to_numpy<shelf::Object>(world.scene(), Dtype::kFloat32,
                                            {world.scene().size(), 7});
      });
}

}  // namespace demoforge::python
