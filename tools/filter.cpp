#include "filter.h"

#include "demoforge/core/error.h"
#include "demoforge/core/text.h"
#include "demoforge/glyph/characters.h"

namespace demoforge::tools {
namespace {

constexpr double kSameGoalDegrees = 1e-3;

std::vector<double> parse_degrees(const std::string& text) {
  std::vector<double> angles;
  for (std::string item : split(text, ',')) {
    item.erase(0, item.find_first_not_of(' '));
    const auto degrees = parse_number<double>(item);
    if (!degrees)
      throw InputError("--goals {}: expected degrees, with commas between", shorten(text));
    angles.push_back(*degrees);
  }
  return angles;
}

bool equals(const Json& row, const std::string& column, const std::string& text) {
  if (!row.contains(column)) {
    throw InputError("--where: episodes.jsonl has no column {}", shorten(column));
  }
  return row[column] == text || row[column] == Json::parse(text, nullptr, false);
}

}  // namespace

void Filter::declare(Arguments& arguments) {
  arguments.option("--glyphs", glyphs, "Only these characters, written as in a pipeline");
  arguments.option("--goals", goals, "Only these goal angles, such as 0,90");
  arguments.option(
      "--where", conditions,
      "COLUMN=VALUE of episodes.jsonl, such as spheres=5 or tier=high; may be repeated");
  arguments.choice("--outcome", outcome, {"success", "failure"}, "Only episodes that end so");
}

std::function<bool(const Json&)> Filter::compile() const {
  std::vector<glyph::CharacterRange> ranges;
  try {
    if (!glyphs.empty()) ranges = glyph::parse_characters(glyphs);
  } catch (const InputError& error) {
    throw InputError("--glyphs: {}", error.what());
  }
  const std::vector<double> angles = goals.empty() ? std::vector<double>() : parse_degrees(goals);
  std::vector<std::vector<std::string>> equalities;
  for (const std::string& condition : conditions) {
    if (equalities.emplace_back(split(condition, '=')).size() != 2) {
      throw InputError("--where {}: expected COLUMN=VALUE", shorten(condition));
    }
  }
  return [ranges, angles, equalities, wanted = outcome](const Json& row) {
    if (!row.contains("letter") && !(ranges.empty() && angles.empty())) {
      throw InputError("--glyphs and --goals are for pushing; use --where");
    }
    for (const std::vector<std::string>& sides : equalities) {
      if (!equals(row, ascii_lower(sides[0]), sides[1])) return false;
    }
    const std::u32string letter = decode_utf8(row.value("letter", ""));
    const auto has_letter = [&](const auto& range) { return range.contains(letter[0]); };
    const auto is_goal = [&](double degrees) {
      return std::abs(std::remainder(row.value("goal_degrees", 0.0) - degrees, 360)) <
             kSameGoalDegrees;
    };
    return (ranges.empty() || std::ranges::any_of(ranges, has_letter)) &&
           (angles.empty() || std::ranges::any_of(angles, is_goal)) &&
           (wanted.empty() || row["success"] == (wanted == "success"));
  };
}

Json Filter::to_json() const {
  Json description = {{"glyphs", glyphs}, {"goals", goals}, {"outcome", outcome}};
  if (!conditions.empty()) description["where"] = join(conditions);
  return description;
}

}  // namespace demoforge::tools
