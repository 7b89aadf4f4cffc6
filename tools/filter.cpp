#include "filter.h"

#include <charconv>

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
    const char* end = item.data() + item.size();
    const auto [stop, fault] = std::from_chars(item.data(), end, angles.emplace_back());
    if (fault != std::errc() || stop != end) {
      throw InputError("--goals {}: expected degrees, with commas between", shorten(text));
    }
  }
  return angles;
}

}  // namespace

void Filter::declare(Arguments& arguments) {
  arguments.option("--glyphs", glyphs, "Only these characters, written as in a pipeline");
  arguments.option("--goals", goals, "Only these goal angles, such as 0,90");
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
  return [ranges, angles, wanted = outcome](const Json& row) {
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
  return {{"glyphs", glyphs}, {"goals", goals}, {"outcome", outcome}};
}

}  // namespace demoforge::tools
