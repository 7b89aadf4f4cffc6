#pragma once

#include <array>
#include <string>

// A Unitree Go2-W with a plate, in metres from the base: x forward, y left, z up. Masses, lengths
// and limits are those of Unitree's go2w.xml.
namespace demoforge::carry {

inline constexpr int kLegs = 4;
inline constexpr int kJoints = 4 * kLegs;  // hip, thigh, knee and wheel of each leg in turn
inline constexpr int kSubsteps = 4;

struct Corner {
  double front, left;  // 1 or -1
};
inline constexpr std::array<Corner, kLegs> kCorners = {{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

inline constexpr double kHipX = 0.1934;
inline constexpr double kHipY = 0.0465;
inline constexpr double kThighOffset = 0.0955;
inline constexpr double kWheelOffset = 0.04;
inline constexpr double kThighLength = 0.213;
inline constexpr double kCalfLength = 0.2264;
inline constexpr double kWheelRadius = 0.086;
inline constexpr double kStanceX = 0.14;
inline constexpr double kStanceY = kHipY + kThighOffset + kWheelOffset;
inline constexpr double kStanceDepth = 0.30;
inline constexpr double kPlateHeight = 0.08;
inline constexpr double kPivotHeight = kPlateHeight + 0.042;  // the point that tilting leaves still

// MJCF. Replay demands this very text, so it must never change.
std::string format_model(int spheres);
// Where a release keeps it.
std::string model_path(int spheres);

}  // namespace demoforge::carry
