#include "demoforge/push/world.h"

#include "demoforge/core/box2d.h"
#include "demoforge/push/engines.h"

namespace demoforge::push {

std::unique_ptr<World> make_world(const glyph::Body& body, const Rules& rules, const State& start) {
  if (rules.engine == "box2d") return make_box2d_world(body, rules.physics, start);
  return make_chipmunk_world(body, rules.physics, start, Integrator::kPortable);
}

std::string engine_version(const std::string& engine) {
  return engine == "box2d" ? box2d_version() : chipmunk_version();
}

}  // namespace demoforge::push
