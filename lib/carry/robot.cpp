#include "demoforge/carry/robot.h"

#include <mujoco/mujoco.h>

#include <cstring>

#include "demoforge/carry/engine_math.h"
#include "demoforge/core/error.h"
#include "demoforge/core/owned.h"
#include "demoforge/core/profile.h"

namespace demoforge::carry {
namespace {

using Vec3 = std::array<mjtNum, 3>;
using Model = Owned<mjModel, mj_deleteModel>;

// Where things are in qpos and qvel: the base's free joint, the legs, then a free joint a sphere.
constexpr int kFirstAngle = 7;
constexpr int kFirstRate = 6;
constexpr int kFirstSpherePosition = kFirstAngle + kJoints;
constexpr int kFirstSphereRate = kFirstRate + kJoints;
constexpr double kLowestBase = 0.2;
constexpr double kRestingDepth = 3.7e-4;  // of a sphere in the plate, so that it starts in contact

Model compile(int spheres) {
  const std::string text = format_model(spheres);
  const auto files = std::make_unique<mjVFS>();
  mj_makeEmptyFileVFS(files.get(), "robot.xml", static_cast<int>(text.size()));
  std::memcpy(files->filedata[0], text.data(), text.size());
  std::array<char, 500> fault{};
  Model model(mj_loadXML("robot.xml", files.get(), fault.data(), fault.size()));
  mj_deleteVFS(files.get());
  if (!model) throw Error("{} cannot load the robot: {}", engine_version(), fault.data());
  return model;
}

const mjModel* model_with(size_t spheres) {
  static const std::array<Model, kMaxSpheres> models = [] {
    make_engine_math_portable();
    // By default MuJoCo writes MUJOCO_LOG.TXT, and after an error waits for Enter and exits.
    mju_user_warning = [](const char* /*counted in mjData*/) {};
    mju_user_error = [](const char* message) { throw Error("MuJoCo: {}", message); };
    return std::array{compile(1), compile(2), compile(3), compile(4), compile(5)};
  }();
  return models.at(spheres - 1).get();
}

Vec3 rotate(const mjtNum* quaternion, const mjtNum* vector) {
  Vec3 turned{};
  mju_rotVecQuat(turned.data(), vector, quaternion);
  return turned;
}

Vec3 rotate_back(const mjtNum* quaternion, const mjtNum* vector) {
  std::array<mjtNum, 4> inverse{};
  mju_negQuat(inverse.data(), quaternion);
  return rotate(inverse.data(), vector);
}

// A difference of two vectors of the world, in the base's frame.
Vec3 relative(const mjData& data, const mjtNum* own, const mjtNum* of_base) {
  Vec3 difference{};
  mju_sub3(difference.data(), own, of_base);
  return rotate_back(data.qpos + 3, difference.data());
}

// A free joint's linear velocity is in the world's frame, and its spin in the body's own.
Posture measure_posture(const mjData& data) {
  const mjtNum* spin = data.qvel + 3;
  const Vec3 up = rotate_back(data.qpos + 3, Vec3{0, 0, 1}.data());
  const Vec3 ahead = rotate(data.qpos + 3, Vec3{1, 0, 0}.data());
  const Vec3 swing =
      rotate(data.qpos + 3, Vec3{spin[1] * kPivotHeight, -spin[0] * kPivotHeight, 0}.data());
  const Vec2 velocity = {data.qvel[0] + swing[0], data.qvel[1] + swing[1]};
  const double level = length({up[1], up[2]});
  const double yaw_rate = dot({spin[1], spin[2]}, {up[1], up[2]}) / (level * level);
  const auto narrow = [](double value) { return static_cast<float>(value); };
  return {narrow(dot(velocity, normalized({ahead[0], ahead[1]}))),
          narrow(yaw_rate),
          narrow(portable::atan2(up[1], up[2])),
          narrow(portable::atan2(-up[0], level)),
          narrow(spin[0] - up[0] * yaw_rate),
          narrow(cross({spin[1], spin[2]}, {up[1], up[2]}) / level)};
}

Sphere measure_sphere(const mjData& data, size_t index) {
  const mjtNum* pose = data.qpos + kFirstSpherePosition + 7 * index;
  const mjtNum* rates = data.qvel + kFirstSphereRate + 6 * index;
  const Vec3 place = relative(data, pose, data.qpos);
  Vec3 velocity = relative(data, rates, data.qvel);
  Vec3 carried{};
  mju_cross(carried.data(), data.qvel + 3, place.data());
  mju_subFrom3(velocity.data(), carried.data());
  Vec3 spin = rotate_back(data.qpos + 3, rotate(pose + 3, rates + 3).data());
  mju_subFrom3(spin.data(), data.qvel + 3);
  const auto narrow = [](double value) { return static_cast<float>(value); };
  return {narrow(place[0]),    narrow(place[1]),    narrow(place[2] - kPlateHeight),
          narrow(velocity[0]), narrow(velocity[1]), narrow(velocity[2]),
          narrow(spin[0]),     narrow(spin[1]),     narrow(spin[2])};
}

// Contacts and the plate's pose both date from the start of the engine's last step.
ContactMap measure_contacts(const mjData& data, ptrdiff_t plate) {
  ContactMap map{};
  for (const mjContact& contact : std::span(data.contact, data.ncon)) {
    if (contact.geom1 != plate && contact.geom2 != plate) continue;
    Vec3 offset{};
    Vec3 place{};
    mju_sub3(offset.data(), contact.pos, data.geom_xpos + 3 * plate);
    mju_rotVecMatT(place.data(), offset.data(), data.geom_xmat + 9 * plate);
    const auto cell = [](double along) {
      return std::clamp(static_cast<int>((along + kPlateHalfSide) / kCellSide), 0, kMapSide - 1);
    };
    map[cell(place[0]) * kMapSide + cell(place[1])] = 1;
  }
  return map;
}

}  // namespace

struct Robot::Engine {
  size_t spheres;
  const mjModel* model = model_with(spheres);
  Owned<mjData, mj_deleteData> data{mj_makeData(model)};
  int plate = mj_name2id(model, mjOBJ_GEOM, "plate");
};

Robot::Robot(const std::vector<Vec2>& sphere_positions)
    : engine_(new Engine{sphere_positions.size()}) {
  mjData& data = *engine_->data;
  std::ranges::copy(controller_.target_angles(), data.qpos + kFirstAngle);
  mjtNum* pose = data.qpos + kFirstSpherePosition;
  for (const Vec2 place : sphere_positions) {
    const double height = data.qpos[2] + kPlateHeight + kSphereRadius - kRestingDepth;
    std::ranges::copy(Vec3{place.x, place.y, height}, pose);
    pose += 7;
  }
  mj_forward(engine_->model, &data);
  measure();
}

Robot::Robot(Robot&&) noexcept = default;
Robot& Robot::operator=(Robot&&) noexcept = default;
Robot::~Robot() = default;

void Robot::apply(const Kick& kick) {
  const mjData& data = *engine_->data;
  for (size_t i = 0; i < engine_->spheres; ++i) {
    mjtNum* rates = data.qvel + kFirstSphereRate + 6 * i;
    const Vec2 axis = perpendicular(kick[i]) * (1 / kSphereRadius);
    const Vec3 spin = rotate(data.qpos + 3, Vec3{axis.x, axis.y, 0}.data());
    mju_addTo3(rates, rotate(data.qpos + 3, Vec3{kick[i].x, kick[i].y, 0}.data()).data());
    mju_addTo3(rates + 3,
               rotate_back(data.qpos + kFirstSpherePosition + 7 * i + 3, spin.data()).data());
  }
}

void Robot::step(Action action, const Kick* kick) {
  mjData& data = *engine_->data;
  if (kick != nullptr) apply(*kick);
  controller_.command(action, motion_.posture);
  for (int substep = 0; substep < kSubsteps; ++substep) {
    std::ranges::copy(controller_.torques(data.qpos + kFirstAngle, data.qvel + kFirstRate),
                      data.ctrl);
    const Stage stage("physics");
    mj_step(engine_->model, &data);
  }
  measure();
}

void Robot::measure() {
  const mjData& data = *engine_->data;
  motion_.posture = measure_posture(data);
  motion_.contacts = measure_contacts(data, engine_->plate);
  motion_.dropped =
      data.qpos[2] < kLowestBase || std::abs(motion_.posture.roll) > portable::kPi / 2;
  for (size_t i = 0; i < engine_->spheres; ++i) {
    motion_.slots[i] = measure_sphere(data, i);
    motion_.dropped |= data.qpos[kFirstSpherePosition + 7 * i + 2] < data.qpos[2];
  }
  // MuJoCo answers a bad number by warning and starting again from the model's own pose.
  motion_.diverged = std::ranges::any_of(data.warning, &mjWarningStat::number);
}

Robot::Configuration Robot::configuration() const {
  Configuration values{};
  std::copy_n(engine_->data->qpos, values.size(), values.begin());
  return values;
}

std::string engine_version() {
  return fmt::format("MuJoCo {}", mj_versionString());
}

}  // namespace demoforge::carry
