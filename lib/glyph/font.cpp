#include "demoforge/glyph/font.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include <charconv>
#include <span>

#include "demoforge/core/error.h"
#include "demoforge/core/files.h"
#include "demoforge/core/owned.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "demoforge/glyph/characters.h"

namespace demoforge::glyph {
namespace {

constexpr int kSegmentsPerCurve = 12;
constexpr int kMaxFaceOrInstance = 0x7FFF;
// FreeType halves coordinates to find implied points; doubling them first keeps that exact.
constexpr int kDoubling = 1;

Vec2 to_point(const FT_Vector* vector) {
  return Vec2{static_cast<double>(vector->x), static_cast<double>(vector->y)} * 0.5;
}

// Extends the last contour by a line or Bezier curve, given its control points after the first.
int add_curve(void* user, std::initializer_list<const FT_Vector*> controls) {
  std::vector<Vec2>& contour = static_cast<Contours*>(user)->back();
  std::array<Vec2, 4> curve = {contour.back()};
  std::ranges::transform(controls, curve.begin() + 1, to_point);
  const int segments = controls.size() == 1 ? 1 : kSegmentsPerCurve;
  for (int i = 1; i <= segments; ++i) {
    const double t = static_cast<double>(i) / segments;
    std::array<Vec2, 4> points = curve;
    for (size_t count = controls.size(); count > 0; --count) {
      for (size_t j = 0; j < count; ++j) points[j] = points[j] * (1 - t) + points[j + 1] * t;
    }
    contour.push_back(points[0]);
  }
  return 0;
}

int move_to(const FT_Vector* to, void* user) {
  static_cast<Contours*>(user)->push_back({to_point(to)});
  return 0;
}

int line_to(const FT_Vector* to, void* user) {
  return add_curve(user, {to});
}

int conic_to(const FT_Vector* control, const FT_Vector* to, void* user) {
  return add_curve(user, {control, to});
}

int cubic_to(const FT_Vector* first, const FT_Vector* second, const FT_Vector* to, void* user) {
  return add_curve(user, {first, second, to});
}

constexpr FT_Outline_Funcs kFlattener = {move_to, line_to, conic_to, cubic_to, kDoubling, 0};

}  // namespace

FontLocation FontLocation::parse(std::string_view text) {
  const size_t mark = text.rfind('#');
  if (mark == std::string_view::npos || text.find('=', mark) == std::string_view::npos) {
    return {text};
  }
  FontLocation location{text.substr(0, mark)};
  for (const std::string& option : split(text.substr(mark + 1), ',')) {
    const std::vector<std::string> sides = split(ascii_lower(option), '=');
    const std::string& digits = sides.back();
    int number = -1;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    if (sides.size() != 2 || (sides[0] != "face" && sides[0] != "instance") || *end != '\0' ||
        number < 0 || number > kMaxFaceOrInstance) {
      throw InputError("{}: expected face=NUMBER or instance=NUMBER after the #", text);
    }
    (sides[0] == "face" ? location.face : location.instance) = number;
  }
  return location;
}

std::string FontLocation::to_string() const {
  std::vector<std::string> options;
  if (face != 0) options.push_back(fmt::format("face={}", face));
  if (instance != 0) options.push_back(fmt::format("instance={}", instance));
  return file.string() + (options.empty() ? "" : "#") + join(options, ",");
}

struct Font::Face {
  // Null where the glyph is damaged.
  FT_Outline* load(char32_t character) const {
    if (FT_Load_Char(handle.get(), character, FT_LOAD_NO_SCALE) != 0) return nullptr;
    return handle->glyph->format == FT_GLYPH_FORMAT_OUTLINE ? &handle->glyph->outline : nullptr;
  }

  // Adds nothing for a damaged or empty glyph.
  void add_points(char32_t character, std::vector<int32_t>& words) const {
    const FT_Outline* outline = load(character);
    if (outline == nullptr || outline->n_points == 0) return;
    words.insert(words.end(),
                 {static_cast<int32_t>(character), outline->n_contours, outline->n_points});
    words.insert(words.end(), outline->contours, outline->contours + outline->n_contours);
    for (int i = 0; i < outline->n_points; ++i) {
      words.push_back(static_cast<int32_t>(outline->points[i].x));
      words.push_back(static_cast<int32_t>(outline->points[i].y));
      words.push_back(FT_CURVE_TAG(outline->tags[i]));
    }
  }

  Owned<FT_LibraryRec_, FT_Done_FreeType> library;
  Owned<FT_FaceRec_, FT_Done_Face> handle;
};

Font::Font(const FontLocation& location) : location_(location), face_(std::make_unique<Face>()) {
  const auto refuse = [&](std::string_view cause) {
    return InputError("{}: {}", location.to_string(), cause);
  };
  if (!fs::is_regular_file(location.file)) throw refuse("no such font file");
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw Error("FreeType did not start");
  face_->library.reset(library);

  const auto open = [&](FT_Long index) {
    FT_Face face = nullptr;
    const FT_Error error = FT_New_Face(library, location.file.c_str(), index, &face);
    if (error == FT_Err_Cannot_Open_Resource) throw refuse("the font file cannot be opened");
    if (error != 0) throw refuse(fmt::format("not a font, or damaged (FreeType error {})", error));
    face_->handle.reset(face);
  };
  open(0);
  if (location.face >= face_count()) {
    throw refuse(fmt::format("no such face; the last is {}", face_count() - 1));
  }
  if (location.face != 0) open(location.face);
  if (location.instance > instance_count()) {
    throw refuse(fmt::format("no such instance; the font has {}", instance_count()));
  }
  if (location.instance != 0) open(location.face + (FT_Long{location.instance} << 16));

  FT_Face face = face_->handle.get();
  if (!FT_IS_SCALABLE(face)) throw refuse("a bitmap-only or damaged font, with no outlines");
  if (FT_IS_TRICKY(face)) throw refuse("this font's outlines mean nothing without its hinting");
  if (FT_Select_Charmap(face, FT_ENCODING_UNICODE) != 0) throw refuse("no Unicode character map");
}

Font::Font(Font&&) noexcept = default;
Font::~Font() = default;

std::string Font::name() const {
  std::vector<std::string> words;
  for (const char* word : {face_->handle->family_name, face_->handle->style_name}) {
    if (word != nullptr) words.push_back(shorten(word));
  }
  return printable(join(words, " "));
}

int Font::face_count() const {
  return static_cast<int>(face_->handle->num_faces);
}

int Font::instance_count() const {
  return static_cast<int>(face_->handle->style_flags >> 16);
}

std::vector<char32_t> Font::characters() const {
  std::vector<char32_t> found;
  FT_UInt glyph = 0;
  for (FT_ULong code = FT_Get_First_Char(face_->handle.get(), &glyph);
       glyph != 0 && code <= kLastCharacter;
       code = FT_Get_Next_Char(face_->handle.get(), code, &glyph)) {
    found.push_back(static_cast<char32_t>(code));
  }
  return found;
}

bool Font::has(char32_t character) const {
  return FT_Get_Char_Index(face_->handle.get(), character) != 0;
}

Contours Font::contours(char32_t character) const {
  Contours contours;
  FT_Outline* outline = face_->load(character);
  if (outline == nullptr || FT_Outline_Decompose(outline, &kFlattener, &contours) != 0) {
    throw InputError("{}: the outline of {} is damaged", location_.to_string(),
                     describe(character));
  }
  if (character == 0 && !contours.empty()) {
    throw InputError("U+0000 cannot be a letter, since many readers end text there");
  }
  return contours;
}

const std::string& Font::outlines_sha256() const {
  if (!outlines_sha256_.empty()) return outlines_sha256_;
  // Reading a CJK font's outlines takes longer than a first episode, so a few threads share it.
  // Each round gives every one a run of characters, and the runs are hashed in order.
  constexpr size_t kRunCharacters = 2048;
  constexpr int kMostReaders = 8;
  const std::vector<char32_t> all = characters();
  const size_t runs = (all.size() + kRunCharacters - 1) / kRunCharacters;
  const int readers = runs > 4 ? std::min(default_workers(), kMostReaders) : 1;
  std::vector<Font> copies;
  while (std::ssize(copies) + 1 < readers) copies.emplace_back(location_);

  Sha256 hash;
  std::vector<std::vector<int32_t>> words(readers);
  for (size_t first_run = 0; first_run < runs; first_run += readers) {
    parallel_for(readers, readers, [&](size_t reader) {
      const Face& face = reader == 0 ? *face_ : *copies[reader - 1].face_;
      const size_t first = (first_run + reader) * kRunCharacters;
      words[reader].clear();
      for (size_t i = first; i < std::min(first + kRunCharacters, all.size()); ++i) {
        face.add_points(all[i], words[reader]);
      }
    });
    for (const std::vector<int32_t>& run : words) hash.add(bytes_of(run));
  }
  return outlines_sha256_ = hash.hex();
}

}  // namespace demoforge::glyph
