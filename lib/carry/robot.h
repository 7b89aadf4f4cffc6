#pragma once

#include <memory>

#include "demoforge/carry/whole_body.h"

namespace demoforge::carry {

// The whole robot and its spheres in MuJoCo, for one episode.
class Robot {
 public:
  // The base's position and quaternion, then the joints' angles.
  using Configuration = std::array<float, 7 + kJoints>;

  explicit Robot(const std::vector<Vec2>& sphere_positions);
  Robot(Robot&&) noexcept;
  Robot& operator=(Robot&&) noexcept;
  ~Robot();

  // `kick` may be null.
  void step(Action action, const Kick* kick);

  const Motion& motion() const { return motion_; }
  const WholeBody& controller() const { return controller_; }
  Configuration configuration() const;

 private:
  struct Engine;
  void apply(const Kick& kick);
  void measure();

  std::unique_ptr<Engine> engine_;
  WholeBody controller_;
  Motion motion_;
};

// Such as "MuJoCo 2.2.2".
std::string engine_version();

}  // namespace demoforge::carry
