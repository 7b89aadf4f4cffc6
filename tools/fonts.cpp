#include "commands.h"
#include "demoforge/core/error.h"
#include "demoforge/core/text.h"
#include "demoforge/glyph/font_lock.h"

namespace demoforge::tools {
namespace {

using glyph::LockedFont;

struct Options {
  std::string action = "list";
  std::string font;
  LockedFont entry;
  std::string lock = glyph::kFontLockName;
};

Json to_json(const LockedFont& font) {
  return {{"name", font.name},
          {"file", font.file},
          {"package", font.package},
          {"licence", font.licence},
          {"file_sha256", font.file_sha256},
          {"outlines_sha256", font.outlines_sha256}};
}

Report list(const glyph::FontCatalog& catalog) {
  Report report{{{"fonts", Json::array()}}};
  for (const LockedFont& font : catalog.fonts()) {
    report.json["fonts"].push_back(to_json(font));
    report.text +=
        fmt::format("{:<26}{:<32}{:<24}{}\n", font.name, font.file, font.package, font.licence);
  }
  return report;
}

Report check(const glyph::FontCatalog& catalog, const std::string& name) {
  if (!name.empty() && catalog.find(name) == nullptr) {
    throw InputError("{}: not in {}", shorten(name), glyph::kFontLockName);
  }
  Report report{{{"fonts", Json::array()}}};
  for (const LockedFont& font : catalog.fonts()) {
    if (!name.empty() && &font != catalog.find(name)) continue;
    Json& entry = report.json["fonts"].emplace_back(to_json(font));
    try {
      const bool same_file = glyph::file_sha256(font.open()) == font.file_sha256;
      entry["status"] = same_file ? "ok" : "ok: another build, with the same outlines";
    } catch (const InputError& error) {
      entry["status"] = error.what();
      report.ok = false;
    }
    report.text += fmt::format("{:<26}{}\n", font.name, entry["status"].get<std::string>());
  }
  return report;
}

Report lock(Options options) {
  if (options.font.empty()) throw InputError("fonts lock needs a font file");
  const glyph::Font font(glyph::FontLocation::parse(options.font));
  options.entry.lock_path = options.lock;
  if (options.entry.name.empty()) {
    options.entry.name = font.name();
    std::ranges::replace(options.entry.name, ' ', '-');
  }
  const LockedFont locked = glyph::lock_font(font, options.entry);
  return {to_json(locked), fmt::format("{}: locked as {}\n", options.lock, locked.name)};
}

Report run(const Options& options) {
  if (options.action == "lock") return lock(options);
  if (options.lock != glyph::kFontLockName && !fs::exists(options.lock)) {
    throw InputError("{}: no such file", options.lock);
  }
  const glyph::FontCatalog catalog({options.lock});
  return options.action == "list" ? list(catalog) : check(catalog, options.font);
}

}  // namespace

Action define_fonts(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.choice("action", options->action, {"list", "lock", "check"}, "list by default");
  arguments.option("font", options->font, "To lock: FILE[#face=N,instance=N]. To check: a name");
  arguments.option("--name", options->entry.name, "Its name in the lock; by default its own");
  arguments.option("--package", options->entry.package, "The package that installs it");
  arguments.option("--licence", options->entry.licence, "Its licence");
  arguments.option("--lock", options->lock, "The lock file, which adds to the built-in one");
  return [options](const Context& /*context*/) { return run(*options); };
}

}  // namespace demoforge::tools
