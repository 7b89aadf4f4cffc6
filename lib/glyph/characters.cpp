#include "demoforge/glyph/characters.h"

#include <algorithm>

#include "demoforge/core/error.h"
#include "demoforge/core/text.h"

namespace demoforge::glyph {
namespace {

struct Token {
  char32_t character;
  bool coded;  // written as U+XXXX, and so never punctuation

  bool is(char32_t literal) const { return !coded && character == literal; }
  bool is_space() const { return is(' ') || is('\t') || is('\r') || is('\n'); }
};

std::vector<Token> tokenize(std::u32string_view text) {
  std::vector<Token> tokens;
  while (!text.empty()) {
    const size_t end =
        std::min({text.find_first_not_of(U"0123456789abcdefABCDEF", 2), text.size(), size_t{8}});
    if (!(text.starts_with(U"U+") || text.starts_with(U"u+")) || end <= 2) {
      tokens.push_back({text[0], false});
      text.remove_prefix(1);
      continue;
    }
    const std::string digits = encode_utf8(text.substr(2, end - 2));
    const auto code = static_cast<char32_t>(std::stoul(digits, nullptr, 16));
    if (digits.size() < 4) throw InputError("U+{} needs four to six hex digits", digits);
    if (code > kLastCharacter || (code >= 0xD800 && code <= 0xDFFF)) {
      throw InputError("U+{} is not a Unicode character", digits);
    }
    tokens.push_back({code, true});
    text.remove_prefix(end);
  }
  return tokens;
}

// As the comma does in "A-Z,a-z" or "A, B", where it is hardly meant as a glyph.
bool joins_words(const std::vector<Token>& tokens, size_t at) {
  if (at == 0 || tokens[at - 1].is_space()) return false;
  const auto is_word = [](const Token& token) {
    return token.coded || token.character > 0x7F || std::isalnum(static_cast<int>(token.character));
  };
  size_t next = at + 1;
  while (next < tokens.size() && tokens[next].is_space()) ++next;
  return next < tokens.size() && is_word(tokens[at - 1]) && is_word(tokens[next]);
}

// Editors and file systems rewrite text in two ways that would silently change the glyphs.
void refuse_lookalikes(const std::vector<Token>& tokens, size_t at) {
  const char32_t c = tokens[at].character;
  if (at == 0 || tokens[at].coded || tokens[at - 1].is_space() || tokens[at - 1].is('-')) return;
  const bool combines = (c >= 0x0300 && c <= 0x036F) || (c >= 0x1160 && c <= 0x11FF) ||
                        c == 0x3099 || c == 0x309A || (c >= 0xFE00 && c <= 0xFE0F);
  if (combines) {
    throw InputError(
        "{} combines with {}; write the composed character, or {} for the mark as its own glyph",
        code_of(c), describe(tokens[at - 1].character), code_of(c));
  }
  if (c >= 0x2010 && c <= 0x2015 && joins_words(tokens, at)) {
    throw InputError("write a range with a plain hyphen; for the dash itself write {}", code_of(c));
  }
}

}  // namespace

std::vector<CharacterRange> parse_characters(std::string_view text) {
  const std::vector<Token> tokens = tokenize(decode_utf8(text));
  std::vector<CharacterRange> ranges;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_space()) continue;
    refuse_lookalikes(tokens, i);
    if (tokens[i].is(',') && joins_words(tokens, i)) {
      throw InputError("separate characters with spaces or nothing; for the comma write U+002C");
    }
    const char32_t first = tokens[i].character;
    if (i + 2 >= tokens.size() || !tokens[i + 1].is('-') || tokens[i + 2].is_space()) {
      ranges.push_back({first, first, true});
      continue;
    }
    i += 2;
    if (tokens[i].character < first) {
      throw InputError("the range from {} to {} runs backwards", describe(first),
                       describe(tokens[i].character));
    }
    ranges.push_back({first, tokens[i].character, false});
  }
  if (ranges.empty()) throw InputError("no character is named (a space is blank)");
  return ranges;
}

std::string format_characters(const std::vector<char32_t>& sorted) {
  std::vector<std::string> ranges;
  for (size_t first = 0; first < sorted.size();) {
    size_t last = first;
    while (last + 1 < sorted.size() && sorted[last + 1] == sorted[last] + 1) ++last;
    ranges.push_back(code_of(sorted[first]) + (last > first ? "-" + code_of(sorted[last]) : ""));
    first = last + 1;
  }
  return join(ranges, " ");
}

std::string code_of(char32_t character) {
  return fmt::format("U+{:04X}", static_cast<uint32_t>(character));
}

std::string describe(char32_t character) {
  if (character == 0) return code_of(character);  // it would end a message
  return fmt::format("'{}' ({})", encode_utf8({&character, 1}), code_of(character));
}

}  // namespace demoforge::glyph
