#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "demoforge/glyph/font.h"

// fonts.lock: fonts pinned by their outlines. Everything here throws InputError.
namespace demoforge::glyph {

inline constexpr const char* kFontLockName = "fonts.lock";
inline constexpr const char* kDefaultFont = "liberation-sans-bold";

struct LockedFont {
  std::string name;
  // Relative to the lock; a bare file name is also looked for among the installed fonts.
  std::string file;
  std::string package;
  std::string licence;
  std::string file_sha256;
  std::string outlines_sha256;
  std::filesystem::path lock_path;  // empty for the built-in lock

  // Refuses a font whose outlines are not the locked ones.
  Font open() const;
};

class FontCatalog {
 public:
  // The locks that exist among `lock_paths`, the first winning, and then the built-in one.
  explicit FontCatalog(const std::vector<std::filesystem::path>& lock_paths);

  const std::vector<LockedFont>& fonts() const { return fonts_; }
  // By name, or by "sha256:" and the outlines' digest. Null if there is none.
  const LockedFont* find(const std::string& name) const;

  // A locked font, or else a font file, whose path is taken from `folder`.
  Font open(const std::string& name_or_file, const std::filesystem::path& folder) const;

 private:
  std::vector<LockedFont> fonts_;
};

// Appends `entry` to its lock, once its file and hashes are filled in from `font`.
LockedFont lock_font(const Font& font, LockedFont entry);

// The files of that name in the system's and the user's font folders, in order of path.
std::vector<std::filesystem::path> installed_fonts_named(const std::filesystem::path& name);
// Where a package keeps its own fonts. Call it before any thread starts.
void set_bundled_font_folder(std::filesystem::path folder);

std::string file_sha256(const Font& font);

}  // namespace demoforge::glyph
