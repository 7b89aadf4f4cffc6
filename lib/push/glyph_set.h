#pragma once

#include "demoforge/dataset/task.h"

namespace demoforge::push {

inline constexpr size_t kMaxGlyphs = 30'000;

// The bodies that the keys font and glyphs ask for.
struct GlyphSet {
  struct Entry {
    std::string body_path;
    char32_t character;
    std::string font_sha256;  // of its outlines
  };

  std::vector<Entry> entries;
  dataset::Assets files;
  Json fonts = Json::object();  // by digest: the name, and the characters that were left out
  std::vector<std::string> notes;
};

// From the fonts, or when reproducing from the recorded bodies. Throws InputError as "key: cause".
GlyphSet load_glyph_set(const Json& push_table, const dataset::PlanContext& context);

}  // namespace demoforge::push
