#include "demoforge/export/report.h"

#include <openssl/evp.h>

#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/memory_claim.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/random.h"
#include "demoforge/dataset/statistics.h"
#include "demoforge/export/page.h"
#include "demoforge/export/tracks.h"

namespace demoforge::exports {
namespace {

using dataset::Row;

const std::map<std::string, decltype(&push_tracks)> kTrackMakers = {
    {"push", push_tracks}, {"carry", carry_tracks}, {"shelf", shelf_tracks}};

// A list for each column is far smaller than an object for each row.
Json columns_of(const std::vector<Row>& rows, const std::vector<std::string>& names) {
  Json columns;
  for (const std::string& name : names) columns[name] = Json::array();
  for (const Row& row : rows) {
    const Json line = row.to_json();
    for (const auto& column : columns.items()) {
      Json value = line.value(column.key(), Json());
      if (value.is_number_float()) value = std::floor(value.get<double>() * 1e4 + 1e-6) / 1e4;
      column.value().push_back(std::move(value));
    }
  }
  return columns;
}

std::vector<size_t> choose_playable(const std::vector<Row>& rows, const Json& columns,
                                    const Json& audit, const TrackMaker& maker) {
  std::set<std::string> faulty;
  for (const Json& fault : audit.at("failed")) faulty.insert(fault.at("key"));
  std::set<size_t> chosen;
  uint64_t steps = 0;
  // Takes the rows that rank highest, until `share` of the room is used.
  const auto take = [&](double share, const auto& rank) {
    std::vector<std::pair<double, size_t>> ranked;
    for (size_t i = 0; i < rows.size(); ++i) ranked.emplace_back(-static_cast<double>(rank(i)), i);
    std::ranges::sort(ranked);
    for (const auto& [key, i] : ranked) {
      if (key >= 0 ||
          static_cast<double>(steps) > share * static_cast<double>(maker.playable_steps))
        break;
      if (chosen.insert(i).second) steps += rows[i].steps;
    }
  };
  take(0.2, [&](size_t i) { return faulty.count(rows[i].key); });
  take(0.3, [&](size_t i) { return rows[i].attempts - 1; });
  take(0.4, [&](size_t i) {
    const Json& value = columns[maker.rank_by][i];
    return value.is_number() ? 1 - maker.rank_sign * value.get<double>() : 0;
  });
  take(0.6, [&](size_t i) { return rows[i].steps; });
  take(1.0, [&](size_t i) { return derive_seed(rows[i].key) | 1; });
  return {chosen.begin(), chosen.end()};
}

// Tracks are keyed by their position in `rows`.
Json make_tracks(const dataset::Release& release, const std::vector<Row>& rows,
                 const std::vector<size_t>& chosen, const TrackMaker& maker, int workers) {
  Json page = {{"tracks", Json::object()}, {"shared", Json::object()}};
  std::mutex mutex;
  parallel_for(chosen.size(), workers, [&](size_t i) {
    const Row& row = rows[chosen[i]];
    try {
      const MemoryClaim claim(row.bytes + row.raw_bytes);
      Json track = maker.make(release.read(row, maker.skipped_array));
      if (track.is_null()) return;
      const std::lock_guard lock(mutex);
      page["shared"].update(track.value("shared", Json::object()));
      track.erase("shared");
      page["tracks"][std::to_string(chosen[i])] = std::move(track);
    } catch (const DataError&) {
      return;  // the audit names it
    }
  });
  return page;
}

}  // namespace

std::string to_base64(ByteView bytes) {
  std::string text(bytes.size() * 4 / 3 + 5, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<uint8_t*>(text.data()), bytes.data(),
                              static_cast<int>(bytes.size())));
  return text;
}

std::string format_report(const dataset::Release& release, const std::vector<Row>& rows,
                          const Json& audit, int workers) {
  const std::string task = release.task().name();
  const TrackMaker maker = kTrackMakers.at(task)(release);
  std::vector<std::string> names = {"key", "steps", "attempts", "success"};
  names.insert(names.begin() + 1, maker.columns.begin(), maker.columns.end());
  Json page = {{"facts", dataset::describe_release(release, rows)},
               {"audit", audit},
               {"names", names},
               {"columns", columns_of(rows, names)},
               {"stage", task + ".js"}};
  page.update(make_tracks(release, rows, choose_playable(rows, page["columns"], audit, maker),
                          maker, workers));
  return assemble_page("release", page);
}

}  // namespace demoforge::exports
