#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace demoforge::glyph {

inline constexpr char32_t kLastCharacter = 0x10FFFF;

struct CharacterRange {
  char32_t first;
  char32_t last;
  bool named_alone;  // so it must exist, whereas a range may have holes

  bool contains(char32_t character) const { return character >= first && character <= last; }
};

// Reads characters, codes and ranges, as in "A-Z ?! U+0416 U+4E00-U+4E10". Spaces only separate,
// and a hyphen with nothing to join is itself. Throws InputError.
std::vector<CharacterRange> parse_characters(std::string_view text);

// Sorted characters as ranges of codes: "U+0041-U+005A U+0061".
std::string format_characters(const std::vector<char32_t>& sorted);

// "U+0041".
std::string code_of(char32_t character);
// "'A' (U+0041)".
std::string describe(char32_t character);

}  // namespace demoforge::glyph
