#pragma once

#include <array>
#include <optional>
#include <span>

#include "demoforge/shelf/camera.h"

namespace demoforge::shelf {

// Boxes and cylinders with the sizes of YCB objects, and three of CNABU's.
enum Kind : uint8_t {
  kNothing,
  kCoffee,
  kCracker,
  kSugar,
  kMustard,
  kBleach,  // tall
  kSoup,
  kTuna,
  kPudding,
  kGelatin,
  kMeat,
  kBrick,  // small
  kChips,
  kPie,
  kMilk,  // unseen in training
};
inline constexpr size_t kKnownClasses = kChips;  // with kNothing

// One row of `objects`. A cylinder's two sides are its diameter.
struct Object {
  float kind;
  float side_x, side_y, height;
  float x, y, yaw;

  // At the origin.
  static Object of(Kind kind);
  bool is_round() const;
  // Whether a scene could hold it. No other object may reach the engine.
  bool is_plausible() const;
  bool operator==(const Object&) const = default;
};

using Scene = std::vector<Object>;

// An upright solid on the floor: a box with no radius, or a cylinder with no half sides.
struct Prism {
  Vec2 centre;
  Rotation rotation;
  Vec2 half_sides;
  double radius = 0;
  double height = 0;

  static Prism of(const Object& object);

  std::array<Vec2, 4> corners() const;
  Box bounds() const;
  // In the ground plane; 0 inside.
  double distance_to(Vec2 point) const;
  // The least t >= 0 at which origin + t way is inside.
  std::optional<double> first_hit(Vec3 origin, Vec3 way) const;
};

std::vector<Prism> prisms_of(std::span<const Object> scene);
// In the ground plane; 0 if they overlap.
double gap_between(const Prism& a, const Prism& b);

// The kind of the object that holds each voxel's centre.
Voxels classes_of(std::span<const Object> scene, const Grid& grid);

}  // namespace demoforge::shelf
