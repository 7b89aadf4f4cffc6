#pragma once

#include <optional>
#include <string>

#include "demoforge/glyph/body.h"
#include "demoforge/glyph/font.h"

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace demoforge::test {

// FreeType's own picture of each glyph, which shares none of our flattening, filling or meshing.
class RasterOracle {
 public:
  explicit RasterOracle(const glyph::FontLocation& location);
  RasterOracle(const RasterOracle&) = delete;
  RasterOracle& operator=(const RasterOracle&) = delete;
  ~RasterOracle();

  // How the triangles, or for a null body nothing at all, differ from the character's picture.
  std::optional<std::string> find_difference(char32_t character, const glyph::Body* body) const;

 private:
  FT_LibraryRec_* library_ = nullptr;
  FT_FaceRec_* face_ = nullptr;
};

}  // namespace demoforge::test
