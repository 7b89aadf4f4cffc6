#include "demoforge/carry/robot_model.h"

#include <fmt/format.h>

#include "demoforge/carry/scenario.h"

namespace demoforge::carry {
namespace {

constexpr const char* kLeg = R"(
      <body name="hip{leg}" pos="{hip_x} {hip_y} 0">
        <inertial pos="0 0 0" mass="0.678" diaginertia="5e-4 9e-4 6e-4"/>
        <joint name="hip{leg}" axis="1 0 0" limited="true" range="-1.047 1.047"/>
        <body name="thigh{leg}" pos="0 {thigh_y} 0">
          <inertial pos="0 0 -0.033" mass="1.152" diaginertia="59e-4 58e-4 9e-4"/>
          <joint name="thigh{leg}" limited="true" range="-0.52 3.49"/>
          <body name="calf{leg}" pos="0 0 -{thigh}">
            <inertial pos="0 0 -0.141" mass="0.241" diaginertia="15e-4 15e-4 0.5e-4"/>
            <joint name="knee{leg}" limited="true" range="-2.72 -0.838"/>
            <body name="wheel{leg}" pos="0 {wheel_y} -{calf}">
              <inertial pos="0 0 0" mass="0.98" diaginertia="16e-4 30e-4 16e-4"/>
              <joint name="wheel{leg}"/>
              <geom size="{radius}" friction="0.5" contype="1" conaffinity="0"/>
            </body>
          </body>
        </body>
      </body>)";

constexpr const char* kMotors = R"(
    <motor joint="hip{0}" ctrlrange="-23.7 23.7"/>
    <motor joint="thigh{0}" ctrlrange="-23.7 23.7"/>
    <motor joint="knee{0}" ctrlrange="-45.43 45.43"/>
    <motor joint="wheel{0}" ctrlrange="-15 15"/>)";

constexpr const char* kSphere = R"(
    <body name="sphere{}">
      <freejoint/>
      <geom size="{}" mass="0.15" friction="0.2" contype="2" conaffinity="2"/>
    </body>)";

constexpr const char* kModel = R"(<mujoco model="carry">
  <compiler angle="radian"/>
  <option timestep="{timestep}" integrator="Euler" cone="elliptic" impratio="30"
          jacobian="sparse" tolerance="1e-6"/>
  <size nconmax="24" njmax="120" nstack="40000"/>
  <default>
    <joint axis="0 1 0" armature="0.01" damping="0.1"/>
    <motor ctrllimited="true"/>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" friction="0.5" contype="0" conaffinity="1"/>
    <body name="base" pos="0 0 {height:.4f}">
      <freejoint/>
      <inertial pos="0.021 0 0" mass="6.921" diaginertia="0.0245 0.0981 0.107"/>
      <body name="plate" pos="0 0 {plate}">
        <geom name="plate" type="box" pos="0 0 -0.005" size="{half} {half} 0.005" mass="0.5"
              condim="6" priority="1" friction="0.8 0.0005 0.0006" contype="0" conaffinity="2"/>
      </body>{legs}
    </body>{spheres}
  </worldbody>
  <actuator>{motors}
  </actuator>
</mujoco>
)";

}  // namespace

std::string format_model(int spheres) {
  using fmt::arg;
  std::string legs;
  std::string motors;
  for (int leg = 0; leg < kLegs; ++leg) {
    const Corner corner = kCorners[leg];
    legs += fmt::format(kLeg, arg("leg", leg), arg("hip_x", corner.front * kHipX),
                        arg("hip_y", corner.left * kHipY), arg("thigh", kThighLength),
                        arg("thigh_y", corner.left * kThighOffset), arg("calf", kCalfLength),
                        arg("wheel_y", corner.left * kWheelOffset), arg("radius", kWheelRadius));
    motors += fmt::format(kMotors, leg);
  }
  std::string bodies;
  for (int i = 0; i < spheres; ++i) bodies += fmt::format(kSphere, i, kSphereRadius);
  return fmt::format(kModel, arg("timestep", kStepSeconds / kSubsteps), arg("plate", kPlateHeight),
                     arg("height", kStanceDepth + kWheelRadius), arg("half", kPlateHalfSide),
                     arg("legs", legs), arg("spheres", bodies), arg("motors", motors));
}

std::string model_path(int spheres) {
  return fmt::format("models/robot-{}.xml", spheres);
}

}  // namespace demoforge::carry
