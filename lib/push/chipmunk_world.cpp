#include <chipmunk/chipmunk.h>
#include <chipmunk/chipmunk_structs.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>

#include "demoforge/core/files.h"
#include "demoforge/core/owned.h"
#include "demoforge/push/engines.h"

namespace demoforge::push {
namespace {

cpVect to_engine(Vec2 a) {
  return {a.x, a.y};
}

Vec2 from_engine(cpVect a) {
  return {a.x, a.y};
}

// Debian's build prints a banner on stdout with its first space, under an unguarded flag.
void silence_banner() {
  std::fflush(stdout);
  const Descriptor saved(dup(STDOUT_FILENO));
  dup2(Descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC)).get(), STDOUT_FILENO);
  cpSpaceFree(cpSpaceNew());
  std::fflush(stdout);
  dup2(saved.get(), STDOUT_FILENO);
}

void place(cpBody* body, Rotation rotation) {
  body->transform = cpTransformNewTranspose(rotation.cosine, -rotation.sine, body->p.x,
                                            rotation.sine, rotation.cosine, body->p.y);
}

// Chipmunk's own integrators call glibc's sincos and pow, whose last bits depend on the CPU.
void advance_position(cpBody* body, cpFloat seconds) {
  const cpFloat old_angle = body->a;
  body->p = cpvadd(body->p, cpvmult(cpvadd(body->v, body->v_bias), seconds));
  body->a += (body->w + body->w_bias) * seconds;
  body->v_bias = cpvzero;
  body->w_bias = 0;
  place(body, body->a == old_angle ? Rotation{body->transform.a, body->transform.b}
                                   : Rotation::by(body->a));
}

void advance_velocity(cpBody* body, cpVect gravity, cpFloat /*damping*/, cpFloat seconds) {
  cpBodyUpdateVelocity(body, gravity, *static_cast<const double*>(body->userData), seconds);
}

class ChipmunkWorld final : public World {
 public:
  // The order of every call here shapes the collision tree, and through it the motion.
  ChipmunkWorld(const glyph::Body& body, const Physics& physics, const State& start,
                Integrator integrator)
      : physics_(physics),
        substep_damping_(portable::pow(physics.damping, kSubstepSeconds)),
        glyph_(cpBodyNew(body.mass, body.moment)),
        pusher_(cpBodyNew(physics.pusher_mass, INFINITY)),
        space_(cpSpaceNew()) {
    cpSpace* space = space_.get();
    cpSpaceSetDamping(space, physics.damping);
    cpSpaceSetIterations(space, physics.solver_iterations);
    cpSpaceSetCollisionSlop(space, physics.collision_slop_px);
    for (size_t i = 0; i < kWallCorners.size(); ++i) {
      add(cpSegmentShapeNew(cpSpaceGetStaticBody(space), to_engine(kWallCorners[i]),
                            to_engine(kWallCorners[(i + 1) % kWallCorners.size()]), kWallRadiusPx),
          physics.wall_friction);
    }
    cpSpaceAddBody(space, glyph_.get());
    for (const auto& [a, b, c] : body.triangles) {
      const std::array corners = {to_engine(a), to_engine(b), to_engine(c)};
      add(cpPolyShapeNew(glyph_.get(), 3, corners.data(), cpTransformIdentity, 0),
          physics.glyph_friction);
    }
    cpSpaceAddBody(space, pusher_.get());
    add(cpCircleShapeNew(pusher_.get(), physics.pusher_radius_px, cpvzero),
        physics.pusher_friction);

    set_motion(glyph_.get(), start.glyph, start.glyph_velocity, start.glyph_spin);
    set_motion(pusher_.get(), {start.pusher}, start.pusher_velocity, 0);
    if (integrator == Integrator::kStock) return;
    for (cpBody* moving : {glyph_.get(), pusher_.get()}) {
      cpBodySetUserData(moving, &substep_damping_);
      cpBodySetPositionUpdateFunc(moving, advance_position);
      cpBodySetVelocityUpdateFunc(moving, advance_velocity);
    }
  }

  void step(Action action) override {
    for (int i = 0; i < kSubsteps; ++i) {
      pusher_->f = to_engine(servo_force(physics_, {action[0], action[1]}, from_engine(pusher_->p),
                                         from_engine(pusher_->v)));
      cpSpaceStep(space_.get(), kSubstepSeconds);
    }
  }

  State state() const override {
    return {.pusher = from_engine(pusher_->p),
            .glyph = {from_engine(glyph_->p), glyph_->a},
            .pusher_velocity = from_engine(pusher_->v),
            .glyph_velocity = from_engine(glyph_->v),
            .glyph_spin = glyph_->w};
  }

 private:
  void add(cpShape* shape, double friction) {
    shapes_.emplace_back(shape);
    cpShapeSetFriction(shape, friction);
    cpSpaceAddShape(space_.get(), shape);
  }

  void set_motion(cpBody* body, const Pose& pose, Vec2 velocity, double spin) {
    body->p = to_engine(pose.position);
    body->a = pose.angle;
    body->v = to_engine(velocity);
    body->w = spin;
    place(body, Rotation::by(pose.angle));
    cpSpaceReindexShapesForBody(space_.get(), body);
  }

  Physics physics_;
  double substep_damping_;
  std::vector<Owned<cpShape, cpShapeFree>> shapes_;
  Owned<cpBody, cpBodyFree> glyph_;
  Owned<cpBody, cpBodyFree> pusher_;
  Owned<cpSpace, cpSpaceFree> space_;  // last, since freeing it touches the bodies
};

}  // namespace

std::unique_ptr<World> make_chipmunk_world(const glyph::Body& body, const Physics& physics,
                                           const State& start, Integrator integrator) {
  static std::once_flag banner;
  std::call_once(banner, silence_banner);
  return std::make_unique<ChipmunkWorld>(body, physics, start, integrator);
}

std::string chipmunk_version() {
  return std::string("Chipmunk2D ") + cpVersionString;
}

}  // namespace demoforge::push
