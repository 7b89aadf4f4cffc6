#include "demoforge/export/push_tracks.h"

#include <openssl/evp.h>

#include "demoforge/core/error.h"
#include "demoforge/core/memory_claim.h"
#include "demoforge/core/parallel.h"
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
  std::string text(3 * values.size() + 4, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<uint8_t*>(text.data()),
                              reinterpret_cast<const uint8_t*>(values.data()),
                              static_cast<int>(2 * values.size())));
  return text;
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

}  // namespace

Json push_tracks(const dataset::Release& release, const std::vector<dataset::Row>& rows,
                 const std::vector<size_t>& chosen, int workers) {
  const push::BodyStore bodies([&](const std::string& path) { return release.read_asset(path); });
  Json tracks = Json::object();
  Json outlines = Json::object();
  std::mutex mutex;
  parallel_for(chosen.size(), workers, [&](size_t i) {
    const dataset::Row& row = rows[chosen[i]];
    try {
      const MemoryClaim claim(row.bytes + row.raw_bytes);
      const dataset::Episode episode = release.read(row, push::kImagesName);
      const push::Record record(episode);
      push::Findings findings;
      if (!push::check_arrays(record, findings)) return;
      const std::string body = record.metadata.value("body", "");
      const auto shape = body.empty() ? nullptr : bodies.get(body);
      Json track = {{"body", body},
                    {"goal", record.metadata["reset_options"]["goal_pose"]},
                    {"radius", record.rules.physics.pusher_radius_px},
                    {"threshold", record.rules.success_coverage},
                    {"states", pack_states(record, shape.get())}};
      const std::lock_guard lock(mutex);
      tracks[std::to_string(chosen[i])] = std::move(track);
      if (shape && !outlines.contains(body)) outlines[body] = outline_of(shape->body);
    } catch (const DataError&) {
      return;  // the audit names it
    }
  });
  return {{"tracks", std::move(tracks)}, {"outlines", std::move(outlines)}};
}

}  // namespace demoforge::exports
