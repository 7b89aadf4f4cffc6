#include "demoforge/export/comparison.h"

#include <fmt/format.h>

#include "demoforge/core/json.h"
#include "demoforge/export/page.h"

namespace demoforge::exports {

std::string Table::to_text() const {
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text = title.empty() ? "" : title + "\n";
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

std::string Comparison::to_text() const {
  std::string text;
  for (const Table& table : tables) text += table.to_text() + "\n";
  return text + method + "\n";
}

std::string Comparison::to_page() const {
  Json page = {{"title", title}, {"method", method}};
  for (const Table& table : tables) {
    Json rows = Json::array();
    for (const auto& row : table.rows) rows.push_back(row);
    page["tables"].push_back({{"title", table.title}, {"rows", rows}});
  }
  for (const Chart& chart : charts) {
    page["charts"].push_back({{"title", chart.title}, {"lines", chart.lines}});
  }
  return assemble_page("comparison", page);
}

}  // namespace demoforge::exports
