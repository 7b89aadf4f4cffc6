#include "demoforge/glyph/font_lock.h"

#include <cstdlib>

#include "demoforge/core/error.h"
#include "demoforge/core/files.h"
#include "demoforge/core/json.h"
#include "demoforge/core/resources.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"

namespace demoforge::glyph {
namespace {

std::vector<LockedFont> read_entries(const Json& lock, const fs::path& lock_path) {
  static const Schema schema(Schema::load("fonts-lock"));
  const Json resolved = resolve_settings(lock, schema, lock_path.string());
  std::vector<LockedFont> fonts;
  for (const auto& item : resolved["fonts"].items()) {
    const Json& entry = item.value();
    fonts.push_back({.name = item.key(),
                     .file = entry["file"],
                     .package = entry["package"],
                     .licence = entry["licence"],
                     .file_sha256 = ascii_lower(entry["file_sha256"].get<std::string>()),
                     .outlines_sha256 = ascii_lower(entry["outlines_sha256"].get<std::string>()),
                     .lock_path = lock_path});
  }
  return fonts;
}

fs::path bundled_font_folder;

// Where the XDG specification puts fonts, and the package's own.
std::vector<fs::path> font_folders() {
  const auto variable = [](const char* name, const std::string& fallback) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? std::string(value) : fallback;
  };
  const std::string roots = variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share") + ":" +
                            variable("XDG_DATA_HOME", variable("HOME", "") + "/.local/share");
  std::vector<fs::path> folders;
  for (const std::string& root : split(roots, ':')) folders.push_back(fs::path(root) / "fonts");
  if (!bundled_font_folder.empty()) folders.push_back(bundled_font_folder);
  return folders;
}

}  // namespace

std::vector<fs::path> installed_fonts_named(const fs::path& name) {
  std::vector<fs::path> found;
  for (const fs::path& folder : font_folders()) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
             folder, fs::directory_options::skip_permission_denied, absent)) {
      if (entry.path().filename() == name) found.push_back(entry.path());
    }
  }
  std::ranges::sort(found);
  return found;
}

Font LockedFont::open() const {
  FontLocation location = FontLocation::parse(file);
  const fs::path beside_lock = lock_path.parent_path() / location.file;
  // Several packages can install different fonts under one file name.
  const std::vector<fs::path> candidates = !lock_path.empty() && fs::exists(beside_lock)
                                               ? std::vector{beside_lock}
                                               : installed_fonts_named(location.file);
  if (candidates.empty()) {
    throw InputError("font {}: {} was not found{}", name, file,
                     package.empty() ? "" : "; it was locked from the package " + package);
  }
  for (const fs::path& candidate : candidates) {
    location.file = candidate;
    Font font(location);
    if (font.outlines_sha256() == outlines_sha256) return font;
  }
  throw InputError(
      "font {}: the outlines of {} differ from those in {}. To use it all the same, for other "
      "episodes, lock it anew: see `demoforge fonts --help`",
      name, location.to_string(),
      lock_path.empty() ? "the built-in fonts.lock" : lock_path.string());
}

FontCatalog::FontCatalog(const std::vector<fs::path>& lock_paths) {
  const auto add = [&](const Json& lock, const fs::path& path) {
    for (LockedFont& font : read_entries(lock, path)) {
      if (find(font.name) == nullptr) fonts_.push_back(std::move(font));
    }
  };
  for (const fs::path& path : lock_paths) {
    if (fs::exists(path)) add(read_toml(path), path);
  }
  add(parse_toml(resource(kFontLockName), kFontLockName), {});
}

const LockedFont* FontCatalog::find(const std::string& name) const {
  const std::string wanted = ascii_lower(name);
  const auto found = std::ranges::find_if(fonts_, [&](const LockedFont& font) {
    return font.name == wanted || "sha256:" + font.outlines_sha256 == wanted;
  });
  return found == fonts_.end() ? nullptr : &*found;
}

Font FontCatalog::open(const std::string& name_or_file, const fs::path& folder) const {
  if (const LockedFont* locked = find(name_or_file)) return locked->open();
  FontLocation location = FontLocation::parse(name_or_file);
  location.file = folder / location.file;
  if (!location.file.has_extension() && !fs::exists(location.file)) {
    std::vector<std::string> names;
    for (const LockedFont& font : fonts_) names.push_back(font.name);
    throw InputError("'{}' is neither a font file nor in fonts.lock; the nearest there is {}",
                     name_or_file, nearest(name_or_file, names));
  }
  return Font(location);
}

void set_bundled_font_folder(fs::path folder) {
  bundled_font_folder = std::move(folder);
}

std::string file_sha256(const Font& font) {
  return sha256(read_input_file(font.location().file, kGiB));
}

LockedFont lock_font(const Font& font, LockedFont entry) {
  const fs::path folder = fs::absolute(entry.lock_path).parent_path();
  FontLocation location = font.location();
  const bool installed = std::ranges::any_of(
      installed_fonts_named(location.file.filename()),
      [&](const fs::path& path) { return fs::equivalent(path, location.file); });
  location.file = installed ? location.file.filename() : fs::relative(location.file, folder);
  entry.name = ascii_lower(entry.name);
  entry.file = location.to_string();
  entry.file_sha256 = file_sha256(font);
  entry.outlines_sha256 = font.outlines_sha256();

  const Descriptor lock = lock_folder(folder);
  std::string text = fs::exists(entry.lock_path) ? read_input_file(entry.lock_path, kMiB) : "";
  const auto entries = [&] {
    return read_entries(parse_toml(text, entry.lock_path.string()), entry.lock_path);
  };
  for (LockedFont& existing : entries()) {
    if (existing.name != entry.name) continue;
    if (existing.outlines_sha256 == entry.outlines_sha256) return std::move(existing);
    throw InputError("{}: {} is locked to other outlines; choose another name or remove that entry",
                     entry.lock_path.string(), entry.name);
  }
  // Appending keeps the user's comments and order. A JSON string is also a TOML string.
  const auto quoted = [](const std::string& value) { return Json(printable(value)).dump(); };
  text += fmt::format(
      "{}[fonts.{}]\nfile = {}\npackage = {}\nlicence = {}\nfile_sha256 = {}\n"
      "outlines_sha256 = {}\n",
      text.empty() ? "" : "\n", quoted(entry.name), quoted(entry.file), quoted(entry.package),
      quoted(entry.licence), quoted(entry.file_sha256), quoted(entry.outlines_sha256));
  entries();  // never write a lock that cannot be read back
  write_file(entry.lock_path, text);
  return entry;
}

}  // namespace demoforge::glyph
