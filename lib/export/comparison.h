#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

namespace demoforge::exports {

struct Table {
  std::string title;
  std::vector<std::vector<std::string>> rows;  // the first is the heading

  std::string to_text() const;
};

struct Chart {
  std::string title;
  std::map<std::string, std::vector<std::array<double, 2>>> lines;
};

// The results of an experiment.
struct Comparison {
  std::string title;
  std::string method;
  std::vector<Table> tables;
  std::vector<Chart> charts;

  // Without the charts.
  std::string to_text() const;
  std::string to_page() const;
};

}  // namespace demoforge::exports
