#include "demoforge/export/report.h"

#include <set>

#include "demoforge/core/random.h"
#include "demoforge/dataset/statistics.h"
#include "demoforge/export/page.h"
#include "demoforge/export/push_tracks.h"

namespace demoforge::exports {
namespace {

using dataset::Row;

constexpr uint64_t kPlayableSteps = 600'000;  // about 10 MB of the page

// A list for each column is far smaller than an object for each row.
Json columns_of(const std::vector<Row>& rows) {
  Json columns;
  for (const char* name :
       {"key", "letter", "goal_degrees", "steps", "attempts", "coverage", "success"}) {
    columns[name] = Json::array();
  }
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
                                    const Json& audit) {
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
      if (key >= 0 || static_cast<double>(steps) > share * kPlayableSteps) break;
      if (chosen.insert(i).second) steps += rows[i].steps;
    }
  };
  take(0.2, [&](size_t i) { return faulty.count(rows[i].key); });
  take(0.3, [&](size_t i) { return rows[i].attempts - 1; });
  take(0.4, [&](size_t i) {
    return columns["coverage"][i].is_number() ? 1 - columns["coverage"][i].get<double>() : 0;
  });
  take(0.6, [&](size_t i) { return rows[i].steps; });
  take(1.0, [&](size_t i) { return derive_seed(rows[i].key) | 1; });
  return {chosen.begin(), chosen.end()};
}

}  // namespace

std::string format_report(const dataset::Release& release, const std::vector<Row>& rows,
                          const Json& audit, int workers) {
  Json page = {{"facts", dataset::describe_release(release, rows)},
               {"audit", audit},
               {"columns", columns_of(rows)}};
  page.update(push_tracks(release, rows, choose_playable(rows, page["columns"], audit), workers));
  return assemble_page("release", page);
}

}  // namespace demoforge::exports
