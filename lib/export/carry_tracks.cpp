#include "demoforge/carry/record.h"
#include "demoforge/export/tracks.h"

namespace demoforge::exports {
namespace {

using namespace carry;

// In thousandths of SI units: the posture's first four values and the command; then x and y for
// each sphere. The map follows as a 16-bit word for each of its rows.
Json make_track(const dataset::Episode& episode) {
  const Record record(episode);
  std::vector<int16_t> values;
  const auto add = [&](std::initializer_list<float> some) {
    for (const float value : some)
      values.push_back(static_cast<int16_t>(std::lround(value * 1000)));
  };
  for (size_t step = 0; step < record.steps(); ++step) {
    const auto& [own, spheres, contacts] = record.observation(step);
    add({own.posture.speed, own.posture.yaw_rate, own.posture.roll, own.posture.pitch,
         own.command.speed, own.command.yaw_rate});
    for (const Sphere& sphere : spheres) add({sphere.x, sphere.y});
    for (int row = 0; row < kMapSide; ++row) {
      unsigned word = 0;
      for (int i = 0; i < kMapSide; ++i) word |= (contacts[row * kMapSide + i] & 1U) << i;
      values.push_back(static_cast<int16_t>(word));
    }
  }
  return {{"spheres", record.count}, {"states", to_base64(bytes_of(values))}};
}

}  // namespace

TrackMaker carry_tracks(const dataset::Release& /*release*/) {
  return {.columns = {"spheres", "margin", "strict"},
          .rank_by = "margin",
          .playable_steps = 120'000,
          .make = make_track};
}

}  // namespace demoforge::exports
