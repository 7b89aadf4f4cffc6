#include "demoforge/core/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "demoforge/core/error.h"

namespace demoforge {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::u32string decode_leniently(std::string_view text) {
  // The padding keeps a sequence that is cut short at the end from raising an exception.
  std::u32string characters = decode_utf8(utf8::replace_invalid(std::string(text) + " "));
  characters.pop_back();
  return characters;
}

}  // namespace

std::u32string decode_utf8(std::string_view text) {
  if (!utf8::is_valid(text)) throw InputError("'{}' is not UTF-8", shorten(text));
  return utf8::utf8to32(text);
}

std::string encode_utf8(std::u32string_view text) {
  return utf8::utf32to8(text);
}

std::string printable(std::string_view text) {
  std::u32string characters = decode_leniently(text);
  for (char32_t& c : characters) {
    if ((c < 0x20 && c != '\n') || (c >= 0x7F && c < 0xA0)) c = 0xFFFD;
  }
  return encode_utf8(characters);
}

std::string shorten(std::string_view text, size_t max_characters) {
  const std::u32string characters = decode_leniently(text.substr(0, 4 * (max_characters + 1)));
  if (characters.size() <= max_characters) return encode_utf8(characters);
  return encode_utf8(characters.substr(0, max_characters)) + "...";
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::string dotted(std::string_view table, std::string_view name) {
  return table.empty() ? std::string(name) : fmt::format("{}.{}", table, name);
}

std::string nearest(std::string_view word, const std::vector<std::string>& choices) {
  return *std::ranges::min_element(
      choices, {}, [&](const std::string& choice) { return edit_distance(word, choice); });
}

std::string format_bytes(double bytes) {
  if (bytes < 1e6) return fmt::format("{:.0f} kB", bytes / 1e3);
  if (bytes < 1e9) return fmt::format("{:.1f} MB", bytes / 1e6);
  return fmt::format("{:.2f} GB", bytes / 1e9);
}

std::string format_duration(double seconds) {
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

}  // namespace demoforge
