#include "demoforge/push/glyph_set.h"

#include <mutex>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/text.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/glyph/build_body.h"
#include "demoforge/glyph/characters.h"
#include "demoforge/glyph/font_lock.h"

namespace demoforge::push {
namespace {

struct Wanted {
  char32_t character;
  bool named_alone;
};

// In order, each once.
std::vector<Wanted> wanted_characters(const std::string& text) {
  std::vector<glyph::CharacterRange> ranges = glyph::parse_characters(text);
  std::ranges::sort(ranges, {}, &glyph::CharacterRange::first);
  std::vector<Wanted> wanted;
  char32_t next = 0;
  for (const glyph::CharacterRange& range : ranges) {
    for (next = std::max(next, range.first); next <= range.last; ++next) {
      wanted.push_back({next, false});
    }
    if (range.named_alone) {
      std::ranges::lower_bound(wanted, range.first, {}, &Wanted::character)->named_alone = true;
    }
  }
  return wanted;
}

void add_body(GlyphSet& set, const glyph::Body& body, std::string text) {
  const std::string path = glyph::body_file_path(body.character, text);
  set.entries.push_back({path, body.character, body.font_outlines_sha256});
  set.files[path] = std::move(text);
}

void add_font(GlyphSet& set, const glyph::Font& font, const std::vector<Wanted>& wanted,
              double mass, int workers) {
  const std::string& digest = font.outlines_sha256();
  if (set.fonts.contains(digest)) return;
  std::map<std::string, std::vector<char32_t>> skipped;
  std::vector<char32_t> present;
  for (const auto [character, named_alone] : wanted) {
    (font.has(character) ? present : skipped["absent"]).push_back(character);
    if (named_alone && !font.has(character)) glyph::build_body(font, character, mass);  // throws
  }
  if (set.entries.size() + present.size() > kMaxGlyphs) {
    throw InputError("asks for more than the limit of {} glyphs", kMaxGlyphs);
  }

  std::mutex mutex;
  parallel_for(present.size(), workers, [&](size_t i) {
    std::optional<glyph::Body> body;
    const char* reason = "blank";
    try {
      std::unique_lock lock(mutex);
      const glyph::Contours contours = font.contours(present[i]);
      lock.unlock();
      body = glyph::build_body(contours, mass);
    } catch (const InputError&) {
      reason = "unusable";
    }
    if (!body) {
      const std::lock_guard lock(mutex);
      if (std::ranges::lower_bound(wanted, present[i], {}, &Wanted::character)->named_alone) {
        glyph::build_body(font, present[i], mass);  // throws, with the cause
      }
      return skipped[reason].push_back(present[i]);
    }
    body->character = present[i];
    body->font_outlines_sha256 = digest;
    std::string text = glyph::format_body_file(*body);
    const std::lock_guard lock(mutex);
    add_body(set, *body, std::move(text));
  });

  Json& facts = set.fonts[digest] = {{"name", printable(font.name())}, {"skipped", Json::object()}};
  for (auto& [reason, characters] : skipped) {
    std::ranges::sort(characters);
    const std::string codes = facts["skipped"][reason] = glyph::format_characters(characters);
    set.notes.push_back(fmt::format("{}: skipped {} {} character(s): {}", font.name(),
                                    characters.size(), reason, shorten(codes, 400)));
  }
}

std::vector<glyph::Font> open_fonts(const Json& names, const dataset::PlanContext& context) {
  const glyph::FontCatalog catalog({context.folder / glyph::kFontLockName, glyph::kFontLockName});
  const bool replaced = !context.replacement_fonts.empty();
  std::vector<glyph::Font> fonts;
  for (const std::string name : replaced ? Json(context.replacement_fonts) : names) {
    // A manifest is not trusted to name a path.
    if (!replaced && !context.recorded_sources.is_null() && catalog.find(name) == nullptr) {
      throw InputError(
          "the font outlines {} are in no fonts.lock, and no bodies/ lies beside the manifest; "
          "give the font with --font",
          shorten(name));
    }
    fonts.push_back(catalog.open(name, context.folder));
  }
  return fonts;
}

template <class Work>
auto under_key(const char* key, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("push.{}: {}", key, error.what());
  }
}

}  // namespace

GlyphSet load_glyph_set(const Json& push_table, const dataset::PlanContext& context) {
  GlyphSet set;
  if (!context.recorded_assets.empty()) {
    set.fonts = context.recorded_sources.value("font_outlines", Json::object());
    for (const auto& [path, text] : context.recorded_assets) {
      add_body(set, glyph::parse_body_file(text, path), text);
    }
    return set;
  }
  const auto wanted = under_key("glyphs", [&] { return wanted_characters(push_table["glyphs"]); });
  const auto fonts = under_key("font", [&] { return open_fonts(push_table["font"], context); });
  under_key("glyphs", [&] {
    for (const glyph::Font& font : fonts) {
      add_font(set, font, wanted, push_table["physics"]["glyph_mass"], context.workers);
    }
    if (set.entries.empty()) throw InputError("no character is left: {}", join(set.notes, "; "));
  });
  std::ranges::sort(set.entries, {}, &GlyphSet::Entry::body_path);
  return set;
}

}  // namespace demoforge::push
