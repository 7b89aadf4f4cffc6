#include <nanobind/stl/array.h>

#include "demoforge/carry/environment.h"
#include "demoforge/carry/policy.h"
#include "demoforge/core/error.h"
#include "support.h"

namespace demoforge::python {
namespace {

using dataset::Dtype;

// One episode.
class Carrying {
 public:
  Carrying(uint64_t seed, int spheres)
      : environment_({seed, spheres}), referee_(environment_.referee()) {}

  void step(carry::Action action) {
    if (!std::ranges::all_of(action, [](float value) { return std::isfinite(value); })) {
      throw InputError("the action is not finite");
    }
    std::optional<carry::Referee> after;
    {
      const Exclusively turn(mutex_);
      if (environment_.referee().done()) throw Error("the episode is over; call reset");
      environment_.step(action);
      after = environment_.referee();
    }
    referee_ = std::move(*after);
  }

  nb::dict observe() const {
    const carry::Observation now = referee_.observe();
    nb::dict arrays;
    arrays["proprioception"] = copy_to_numpy(std::span(&now.own, 1), Dtype::kFloat32, {12});
    arrays["spheres"] = copy_to_numpy(now.spheres, Dtype::kFloat32, {now.spheres.size(), 9});
    arrays["contact_map"] =
        copy_to_numpy<uint8_t>(now.contacts, Dtype::kUint8, {carry::kMapSide, carry::kMapSide});
    return arrays;
  }

  const carry::Referee& referee() const { return referee_; }

 private:
  std::mutex mutex_;
  carry::Environment environment_;
  carry::Referee referee_;  // a copy, which changes only under the GIL
};

}  // namespace

void bind_carry(nb::module_& module) {
  nb::class_<Carrying>(module, "Carrying")
      .def(nb::init<uint64_t, int>())
      .def("step", &Carrying::step)
      .def("observe", &Carrying::observe)
      .def("reward", [](const Carrying& own) { return own.referee().reward(); })
      .def("margin", [](const Carrying& own) { return own.referee().margin(); })
      .def("terminated", [](const Carrying& own) { return own.referee().terminated(); })
      .def("truncated", [](const Carrying& own) { return own.referee().truncated(); })
      .def("strict", [](const Carrying& own) { return own.referee().score().strict(); })
      .def("hand_action", [](const Carrying& own) {
        return carry::make_hand_policy()->actor()(own.referee().observe());
      });
}

}  // namespace demoforge::python
