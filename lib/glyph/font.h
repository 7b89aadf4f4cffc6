#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "demoforge/core/geometry.h"

namespace demoforge::glyph {

// Closed polylines in font units, y up. They may overlap; the non-zero rule fills them.
using Contours = std::vector<std::vector<Vec2>>;

struct FontLocation {
  std::filesystem::path file;
  int face = 0;      // within a collection
  int instance = 0;  // a variable font's named instance, from 1; 0 is its default

  // "FILE", "FILE#face=1", "FILE#instance=7" or "FILE#face=1,instance=7".
  static FontLocation parse(std::string_view text);
  std::string to_string() const;
};

// One face of an outline font. Not for use by two threads at once. Throws InputError.
class Font {
 public:
  explicit Font(const FontLocation& location);
  Font(Font&&) noexcept;
  ~Font();

  const FontLocation& location() const { return location_; }
  // Family and style, such as "Liberation Sans Bold".
  std::string name() const;
  int face_count() const;
  int instance_count() const;

  std::vector<char32_t> characters() const;
  bool has(char32_t character) const;
  Contours contours(char32_t character) const;

  // The font's identity: a digest of every character's unscaled points, and of nothing else.
  const std::string& outlines_sha256() const;

 private:
  struct Face;
  FontLocation location_;
  std::unique_ptr<Face> face_;
  mutable std::string outlines_sha256_;  // worked out on first use
};

}  // namespace demoforge::glyph
