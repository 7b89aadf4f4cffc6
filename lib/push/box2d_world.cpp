#include "demoforge/core/box2d.h"
#include "demoforge/push/engines.h"

namespace demoforge::push {
namespace {

// Box2D's tolerances are compiled in. At this scale its 5 mm of slop is the default 0.05 px.
constexpr double kMetresPerPx = 0.1;

b2Vec2 to_engine(Vec2 a) {
  return {static_cast<float>(a.x * kMetresPerPx), static_cast<float>(a.y * kMetresPerPx)};
}

Vec2 from_engine(b2Vec2 a) {
  return Vec2{a.x, a.y} * (1 / kMetresPerPx);
}

// Box2D aborts on a sliver. One this thin lies within its neighbours' skin, and can be left out.
bool is_sliver(const glyph::Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  const double longest = std::max({length(b - a), length(c - b), length(a - c)});
  return std::abs(cross(b - a, c - a)) / longest * kMetresPerPx < 0.6 * b2_linearSlop;
}

void attach(b2Body* body, const b2Shape& shape, double friction) {
  b2FixtureDef fixture;
  fixture.shape = &shape;
  fixture.friction = static_cast<float>(friction * friction);  // Box2D takes the product's root
  body->CreateFixture(&fixture);
}

class Box2dWorld final : public World {
 public:
  Box2dWorld(const glyph::Body& body, const Physics& physics, const State& start)
      : physics_(physics), substep_damping_(portable::pow(physics.damping, kSubstepSeconds)) {
    world_.SetAllowSleeping(false);
    world_.SetContinuousPhysics(false);
    add_walls();

    glyph_ = add_body(start.glyph, start.glyph_velocity, start.glyph_spin);
    for (const glyph::Triangle& triangle : body.triangles) {
      if (is_sliver(triangle)) continue;
      std::array<b2Vec2, 3> corners{};
      std::ranges::transform(triangle, corners.begin(), to_engine);
      b2PolygonShape shape;
      shape.Set(corners.data(), 3);
      attach(glyph_, shape, physics.glyph_friction);
    }
    set_mass(glyph_, body.mass, body.moment);

    pusher_ = add_body({start.pusher}, start.pusher_velocity, 0);
    b2CircleShape circle;
    circle.m_radius = static_cast<float>(physics.pusher_radius_px * kMetresPerPx);
    attach(pusher_, circle, physics.pusher_friction);
    pusher_->SetFixedRotation(true);
    set_mass(pusher_, physics.pusher_mass, 0);
  }

  // Box2D moves with the new velocity and Chipmunk with the old one. Holding each force back for a
  // substep, and undoing its damping, makes their free motion the same.
  void step(Action action) override {
    for (int i = 0; i < kSubsteps; ++i) {
      const Vec2 position = from_engine(pusher_->GetPosition());
      pusher_->ApplyForceToCenter(to_engine(held_force_ * (1 / substep_damping_)), true);
      world_.Step(static_cast<float>(kSubstepSeconds), physics_.solver_iterations, 3);
      held_force_ = servo_force(physics_, {action[0], action[1]}, position,
                                from_engine(pusher_->GetLinearVelocity()));
    }
  }

  State state() const override {
    return {.pusher = from_engine(pusher_->GetPosition()),
            .glyph = {from_engine(glyph_->GetPosition()), glyph_->GetAngle()},
            .pusher_velocity = from_engine(pusher_->GetLinearVelocity()),
            .glyph_velocity = from_engine(glyph_->GetLinearVelocity()),
            .glyph_spin = glyph_->GetAngularVelocity()};
  }

 private:
  // Thick boxes, since without continuous collision a thin wall can be crossed.
  void add_walls() {
    const b2BodyDef definition;
    b2Body* ground = world_.CreateBody(&definition);
    const b2Vec2 half = to_engine(kArenaCentre);
    const double distance_px = kWalls.size().x / 2 - kWallRadiusPx + kArenaPx / 2;
    for (const Vec2 side : {Vec2{0, -1}, Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}}) {
      b2PolygonShape wall;
      wall.SetAsBox(half.x, half.y, to_engine(kArenaCentre + side * distance_px), 0);
      attach(ground, wall, physics_.wall_friction);
    }
  }

  b2Body* add_body(const Pose& pose, Vec2 velocity, double spin) {
    b2BodyDef definition;
    definition.type = b2_dynamicBody;
    definition.position = to_engine(pose.position);
    definition.angle = static_cast<float>(pose.angle);
    definition.linearVelocity = to_engine(velocity);
    definition.angularVelocity = static_cast<float>(spin);
    // Box2D divides velocities by 1 + damping x time step.
    definition.linearDamping = static_cast<float>((1 / substep_damping_ - 1) / kSubstepSeconds);
    definition.angularDamping = definition.linearDamping;
    return world_.CreateBody(&definition);
  }

  static void set_mass(b2Body* body, double mass, double moment) {
    const b2MassData data{
        static_cast<float>(mass), {0, 0}, static_cast<float>(moment * kMetresPerPx * kMetresPerPx)};
    body->SetMassData(&data);
  }

  Physics physics_;
  double substep_damping_;
  b2World world_{{0, 0}};
  b2Body* glyph_ = nullptr;
  b2Body* pusher_ = nullptr;
  Vec2 held_force_;
};

}  // namespace

std::unique_ptr<World> make_box2d_world(const glyph::Body& body, const Physics& physics,
                                        const State& start) {
  prepare_box2d_for_threads();
  return std::make_unique<Box2dWorld>(body, physics, start);
}

}  // namespace demoforge::push
