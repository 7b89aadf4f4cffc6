#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace demoforge {

// Throws InputError for text that is not UTF-8.
std::u32string decode_utf8(std::string_view text);
std::string encode_utf8(std::u32string_view text);

// Text that is safe on a terminal: valid UTF-8, with no control character but the line feed.
std::string printable(std::string_view text);

std::string shorten(std::string_view text, size_t max_characters = 80);
std::string ascii_lower(std::string_view text);
std::string join(const std::vector<std::string>& items, std::string_view separator = ", ");
std::vector<std::string> split(std::string_view text, char separator);

// Empty unless the whole text is such a number.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [stop, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

// "table.name", or "name" at the top level.
std::string dotted(std::string_view table, std::string_view name);

// The choice that takes the fewest edits to reach from `word`. There must be one.
std::string nearest(std::string_view word, const std::vector<std::string>& choices);

std::string format_bytes(double bytes);
std::string format_duration(double seconds);

}  // namespace demoforge
