#include "demoforge/carry/scenario.h"

#include "demoforge/core/error.h"
#include "demoforge/core/random.h"

namespace demoforge::carry {
namespace {

constexpr double kSpawnReach = 0.08;
constexpr double kSpawnGap = 0.002;
constexpr double kMaxSpeed = 1;
constexpr double kMaxYawRate = 0.5;
constexpr double kSharedKick = 0.2;
constexpr double kOwnKick = 0.02;

Vec2 draw_in_square(double reach, Random& random) {
  return {random.uniform(-reach, reach), random.uniform(-reach, reach)};
}

// A clash starts the whole group again, since four spheres can leave no room for a fifth.
std::vector<Vec2> draw_positions(size_t count, Random& random) {
  std::vector<Vec2> positions;
  while (positions.size() < count) {
    const Vec2 next = draw_in_square(kSpawnReach, random);
    const auto clashes = [&](Vec2 other) {
      return length(other - next) < 2 * kSphereRadius + kSpawnGap;
    };
    if (std::ranges::any_of(positions, clashes)) {
      positions.clear();
    } else {
      positions.push_back(next);
    }
  }
  return positions;
}

}  // namespace

Scenario::Scenario(uint64_t seed, int spheres) : seed_(seed) {
  if (spheres < 1 || spheres > kMaxSpheres) {
    throw InputError("spheres: expected 1 to {}, not {}", kMaxSpheres, spheres);
  }
  Random random(seed);
  for (Command& command : commands_) {
    command = {static_cast<float>(random.uniform(-kMaxSpeed, kMaxSpeed)),
               static_cast<float>(random.uniform(-kMaxYawRate, kMaxYawRate))};
  }
  for (Kick& kick : kicks_) {
    const Vec2 shared = Rotation::by(random.uniform(0, portable::kTwoPi)).apply({kSharedKick, 0});
    for (Vec2& own : kick) own = shared + draw_in_square(kOwnKick, random);
  }
  positions_ = draw_positions(spheres, random);
}

Command Scenario::command(int step) const {
  if (step < kFirstCommandStep) return {};
  return commands_.at((step - kFirstCommandStep) / kPeriodSteps);
}

const Kick* Scenario::kick(int step) const {
  const int since = step - kFirstKickStep;
  return since >= 0 && since % kPeriodSteps == 0 ? &kicks_.at(since / kPeriodSteps) : nullptr;
}

}  // namespace demoforge::carry
