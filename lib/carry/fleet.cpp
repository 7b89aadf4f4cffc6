#include "demoforge/carry/fleet.h"

#include <optional>

#include "demoforge/carry/environment.h"
#include "demoforge/carry/reduced_model.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/random.h"

namespace demoforge::carry {
namespace {

class FullFleet final : public Fleet {
 public:
  FullFleet(size_t robots, int workers) : environments_(robots), workers_(workers) {}

  void reset(size_t robot, const Scenario& scenario) override {
    environments_[robot].emplace(scenario);
  }
  void step(std::span<const Action> actions) override {
    parallel_for(actions.size(), workers_, [&](size_t i) { environments_[i]->step(actions[i]); });
  }
  const Referee& referee(size_t robot) const override { return environments_[robot]->referee(); }

 private:
  std::vector<std::optional<Environment>> environments_;
  int workers_;
};

class ReducedFleet final : public Fleet {
 public:
  ReducedFleet(size_t robots, double variation)
      : blocks_((robots + kBlockLanes - 1) / kBlockLanes), robots_(robots), variation_(variation) {}

  void reset(size_t robot, const Scenario& scenario) override {
    ReducedBlock& block = blocks_[robot / kBlockLanes];
    const size_t lane = robot % kBlockLanes;
    Random random(~scenario.seed());
    const auto around = [&](double value, double reach) {
      return static_cast<float>(value + variation_ * random.uniform(-reach, reach));
    };
    const auto start = [&](Spring& spring, double frequency, double damping_ratio, double share) {
      spring.frequency[lane] = around(frequency, frequency * share);
      spring.damping_ratio[lane] = around(damping_ratio, damping_ratio * share);
      spring.offset[lane] = spring.rate[lane] = 0;
    };
    // Stiffer tilt than this would not integrate stably.
    start(block.roll, 78, 0.76, 0.3);
    start(block.pitch, 60, 0.8, 0.5);
    start(block.fore, 7.7, 0.31, 1);
    start(block.side, 20, 0.345, 1);
    start(block.twist, 32, 0.17, 1);
    block.wheel_speed[lane] = block.fore_acceleration[lane] = block.side_acceleration[lane] = 0;
    block.roll_lever[lane] = around(0.128, 0.128);
    block.tilt_lever[lane] = around(0.057, 0.057);
    block.twist_by_side[lane] = around(-2.8, 5);
    block.resistance[lane] = around(0.14, 0.14);
    for (size_t i = 0; i < kMaxSpheres; ++i) {
      const bool present = i < scenario.positions().size();
      const Vec2 place = present ? scenario.positions()[i] : Vec2{};
      RollingSphere& sphere = block.spheres[i];
      sphere.present[lane] = present ? 1 : 0;
      sphere.x[lane] = static_cast<float>(place.x);
      sphere.y[lane] = static_cast<float>(place.y);
      sphere.vx[lane] = sphere.vy[lane] = 0;
    }
    robots_[robot] = {Referee(scenario, measure(robot)),
                      {around(0, 0.033), around(0, 0.033)},
                      Random(random.next())};
  }

  void step(std::span<const Action> actions) override {
    for (size_t i = 0; i < robots_.size(); ++i) command(i, clamp_action(actions[i]));
    for (ReducedBlock& block : blocks_) advance(block);
    for (size_t i = 0; i < robots_.size(); ++i) {
      robots_[i]->referee.advance(clamp_action(actions[i]), measure(i));
    }
  }

  const Referee& referee(size_t robot) const override { return robots_[robot]->referee; }

 private:
  struct Member {
    Referee referee;
    Vec2 tilt_bias;
    Random skid;
    Setpoints setpoints{};
  };

  void command(size_t robot, Action action) {
    ReducedBlock& block = blocks_[robot / kBlockLanes];
    const size_t lane = robot % kBlockLanes;
    auto& [referee, bias, skid, setpoints] = *robots_[robot];
    setpoints.follow(action);
    block.wanted_roll[lane] = static_cast<float>(setpoints.roll + bias.x);
    block.wanted_pitch[lane] = static_cast<float>(setpoints.pitch + bias.y);
    block.wanted_speed[lane] = static_cast<float>(setpoints.speed);
    block.wanted_yaw_rate[lane] = static_cast<float>(setpoints.yaw_rate);
    // The wheels stick and slip in a turn, which shakes the plate.
    const double shake = variation_ * std::abs(setpoints.yaw_rate);
    block.twist.rate[lane] += static_cast<float>(shake * skid.uniform(-0.4, 0.4));
    block.side.rate[lane] += static_cast<float>(shake * skid.uniform(-0.04, 0.04));
    const Kick* kick = referee.next_kick();
    for (int i = 0; kick != nullptr && i < referee.scenario().spheres(); ++i) {
      block.spheres[i].vx[lane] += static_cast<float>((*kick)[i].x);
      block.spheres[i].vy[lane] += static_cast<float>((*kick)[i].y);
    }
  }

  Motion measure(size_t robot) const {
    constexpr float kSwingLever = 0.083F;  // from the centre of mass up to the plate
    constexpr auto kRadius = static_cast<float>(kSphereRadius);
    constexpr double kLost = kPlateHalfSide + 0.01;
    const ReducedBlock& block = blocks_[robot / kBlockLanes];
    const size_t lane = robot % kBlockLanes;
    Motion motion{
        {block.wheel_speed[lane] + block.fore.rate[lane] + kSwingLever * block.pitch.rate[lane],
         block.twist.rate[lane], block.roll.offset[lane], block.pitch.offset[lane],
         block.roll.rate[lane], block.pitch.rate[lane]}};
    for (size_t i = 0; i < kMaxSpheres; ++i) {
      const RollingSphere& sphere = block.spheres[i];
      const float vx = sphere.vx[lane];
      const float vy = sphere.vy[lane];
      motion.slots[i] = {sphere.x[lane], sphere.y[lane], kRadius, vx, vy, 0,
                         -vy / kRadius,  vx / kRadius,   0};
      motion.dropped |= std::max(std::abs(sphere.x[lane]), std::abs(sphere.y[lane])) > kLost;
    }
    return motion;
  }

  std::vector<ReducedBlock> blocks_;
  std::vector<std::optional<Member>> robots_;
  double variation_;
};

}  // namespace

std::unique_ptr<Fleet> make_full_fleet(size_t robots, int workers) {
  return std::make_unique<FullFleet>(robots, workers);
}

std::unique_ptr<Fleet> make_reduced_fleet(size_t robots, double variation) {
  return std::make_unique<ReducedFleet>(robots, variation);
}

}  // namespace demoforge::carry
