#include "demoforge/shelf/push_world.h"

#include "demoforge/core/box2d.h"
#include "demoforge/core/profile.h"

namespace demoforge::shelf {
namespace {

constexpr double kMillimetresPerUnit = 100;
constexpr float kStepSeconds = 0.01F;  // in which the rod advances 1 mm
constexpr float kDamping = 50;
constexpr double kJamDepth = 3;
constexpr int kSettlingSteps = 20;

float to_engine(double millimetres) {
  return static_cast<float>(millimetres / kMillimetresPerUnit);
}

b2Vec2 to_engine(Vec2 point) {
  return {to_engine(point.x), to_engine(point.y)};
}

class PushWorld {
 public:
  explicit PushWorld(std::span<const Object> scene) {
    prepare_box2d_for_threads();
    world_.SetContinuousPhysics(false);
    constexpr double kThickness = 100;
    for (const double x : {-kThickness / 2, kWidth + kThickness / 2}) {
      add_box(add_body(b2_staticBody, {x, kDepth / 2}, 0), {kThickness, kDepth});
    }
    add_box(add_body(b2_staticBody, {kWidth / 2, kDepth + kThickness / 2}, 0),
            {kWidth + 2 * kThickness, kThickness});
    for (const Object& object : scene) bodies_.push_back(add_object(object));
  }

  // Returns the tip's travel.
  double drive(const Push& push) {
    const Vec2 direction = push.direction();
    b2Body* rod =
        add_body(b2_kinematicBody, push.start() - direction * (kRodLength / 2), push.angle);
    add_box(rod, {kRodSide, kRodLength}, kRod);
    rod->SetLinearVelocity(to_engine(direction * (1 / kStepSeconds)));
    const double full_travel = push.full_travel();
    int travel = 0;
    for (; travel < full_travel && !is_jammed(*rod); ++travel) step();
    rod->SetLinearVelocity({0, 0});
    for (int i = 0; i < kSettlingSteps; ++i) step();
    return travel;
  }

  void update(Scene& scene) const {
    for (size_t i = 0; i < scene.size(); ++i) {
      Object& object = scene[i];
      const b2Vec2 place = bodies_[i]->GetPosition();
      if (place == to_engine(Vec2{object.x, object.y}) && bodies_[i]->GetAngle() == object.yaw)
        continue;
      object.x = static_cast<float>(place.x * kMillimetresPerUnit);
      object.y = static_cast<float>(place.y * kMillimetresPerUnit);
      object.yaw = bodies_[i]->GetAngle();
    }
  }

 private:
  // The rod passes over low objects.
  struct Group {
    uint16_t category, mask;
  };
  static constexpr Group kSolid = {1, 0xFFFF};
  static constexpr Group kLow = {2, 0xFFFF};
  static constexpr Group kRod = {4, 1};

  b2Body* add_body(b2BodyType type, Vec2 centre, float angle) {
    b2BodyDef definition;
    definition.type = type;
    definition.position = to_engine(centre);
    definition.angle = angle;
    definition.linearDamping = definition.angularDamping = kDamping;
    definition.awake = false;  // or objects that a jam left overlapping would move untouched
    return world_.CreateBody(&definition);
  }

  static void attach(b2Body* body, const b2Shape& shape, Group group) {
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.density = 1;
    fixture.friction = 0.1F;
    fixture.filter.categoryBits = group.category;
    fixture.filter.maskBits = group.mask;
    body->CreateFixture(&fixture);
  }

  static void add_box(b2Body* body, Vec2 size, Group group = kSolid) {
    b2PolygonShape box;
    box.SetAsBox(to_engine(size.x / 2), to_engine(size.y / 2));
    attach(body, box, group);
  }

  b2Body* add_object(const Object& object) {
    b2Body* body = add_body(b2_dynamicBody, {object.x, object.y}, object.yaw);
    const Group group = object.height < kRodHeight - kRodSide / 2 ? kLow : kSolid;
    if (object.is_round()) {
      b2CircleShape circle;
      circle.m_radius = to_engine(object.side_x / 2);
      attach(body, circle, group);
    } else {
      add_box(body, {object.side_x, object.side_y}, group);
    }
    return body;
  }

  static bool is_jammed(const b2Body& rod) {
    for (const b2ContactEdge* edge = rod.GetContactList(); edge != nullptr; edge = edge->next) {
      b2WorldManifold manifold;
      edge->contact->GetWorldManifold(&manifold);
      for (int i = 0; i < edge->contact->GetManifold()->pointCount; ++i) {
        if (manifold.separations[i] < -to_engine(kJamDepth)) return true;
      }
    }
    return false;
  }

  void step() { world_.Step(kStepSeconds, 8, 3); }

  b2World world_{{0, 0}};
  std::vector<b2Body*> bodies_;
};

}  // namespace

Pushed run_push(std::span<const Object> scene, const Push& push) {
  const Stage stage("physics");
  PushWorld world(scene);
  Pushed result{{scene.begin(), scene.end()}, world.drive(push)};
  world.update(result.scene);
  result.valid = std::ranges::all_of(result.scene, &Object::is_plausible);
  return result;
}

std::string engine_version() {
  return box2d_version();
}

}  // namespace demoforge::shelf
