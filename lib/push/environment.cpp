#include "demoforge/push/environment.h"

#include "demoforge/core/profile.h"

namespace demoforge::push {

Environment::Environment(const Shape& shape, const Rules& rules, const Start& start)
    : shape_(shape), rules_(rules), goal_(start.goal), state_(start.state()) {
  coverage_ = shape.coverage(state_.glyph, goal_);
  const Stage stage("physics");
  world_ = make_world(shape.body, rules, state_);
}

void Environment::step(Action action) {
  const Pose before = state_.glyph;
  {
    const Stage stage("physics");
    world_->step(action);
  }
  state_ = world_->state();
  ++steps_;
  const Stage stage("coverage");
  if (state_.glyph != before) coverage_ = shape_.coverage(state_.glyph, goal_);
}

}  // namespace demoforge::push
