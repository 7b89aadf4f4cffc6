#include <fmt/format.h>

#include "demoforge/export/tracks.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/checks.h"

namespace demoforge::exports {
namespace {

// A state is six 16-bit numbers: pusher x, y; glyph x, y, angle; coverage.
constexpr double kUnitsPerPx = 100;
constexpr double kUnitsPerRadian = 10'000;
constexpr double kUnitsPerCoverage = 60'000;

std::string pack_states(const push::Record& record, const push::Shape* shape) {
  std::vector<uint16_t> values;
  for (size_t step = 0; step <= record.steps(); ++step) {
    const push::Observation& state =
        step == 0 ? record.observations[0] : record.next_observations[step - 1];
    const double coverage = shape != nullptr ? shape->coverage(state.glyph(), state.goal())
                                             : record.rewards[std::max<size_t>(step, 1) - 1] *
                                                   record.rules.success_coverage;
    for (const double value : {state.pusher_x * kUnitsPerPx, state.pusher_y * kUnitsPerPx,
                               state.glyph_x * kUnitsPerPx, state.glyph_y * kUnitsPerPx,
                               state.glyph_angle * kUnitsPerRadian, coverage * kUnitsPerCoverage}) {
      values.push_back(static_cast<uint16_t>(std::lround(value)));
    }
  }
  return to_base64(bytes_of(values));
}

// As an SVG path.
std::string outline_of(const glyph::Body& body) {
  std::string path;
  for (const glyph::Ring& ring : body.rings) {
    path += 'M';
    for (const Vec2 point : ring.points) path += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    path += 'Z';
  }
  return path;
}

Json make_track(const dataset::Episode& episode, const push::BodyStore& bodies) {
  const push::Record record(episode);
  push::Findings findings;
  if (!push::check_arrays(record, findings)) return nullptr;
  const std::string body = record.metadata.value("body", "");
  const auto shape = body.empty() ? nullptr : bodies.get(body);
  Json track = {{"body", body},
                {"goal", record.metadata["reset_options"]["goal_pose"]},
                {"radius", record.rules.physics.pusher_radius_px},
                {"threshold", record.rules.success_coverage},
                {"states", pack_states(record, shape.get())}};
  if (shape) track["shared"][body] = outline_of(shape->body);
  return track;
}

}  // namespace

TrackMaker push_tracks(const dataset::Release& release) {
  const auto bodies = std::make_shared<push::BodyStore>(release.asset_reader());
  return {
      .columns = {"letter", "goal_degrees", "coverage"},
      .rank_by = "coverage",
      .playable_steps = 600'000,
      .skipped_array = push::kImagesName,
      .make = [bodies](const dataset::Episode& episode) { return make_track(episode, *bodies); }};
}

}  // namespace demoforge::exports
