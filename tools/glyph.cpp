#include "commands.h"
#include "demoforge/core/error.h"
#include "demoforge/core/text.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/glyph/build_body.h"
#include "demoforge/glyph/characters.h"
#include "demoforge/glyph/coverage.h"
#include "demoforge/glyph/font_lock.h"
#include "demoforge/glyph/svg.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string character;
  std::string font = glyph::kDefaultFont;
  std::string svg;
};

Report run(const Options& options) {
  const auto ranges = glyph::parse_characters(options.character);
  if (ranges.size() != 1 || !ranges[0].named_alone) {
    throw InputError("'{}': expected one character, or U+XXXX", shorten(options.character));
  }
  const glyph::Font font = glyph::FontCatalog({glyph::kFontLockName}).open(options.font, {});
  const glyph::Body body = glyph::build_body(font, ranges[0].first);
  if (!options.svg.empty()) {
    if (fs::path(options.svg).extension() != ".svg") {
      throw InputError("{}: expected a name that ends in .svg", options.svg);
    }
    write_file(options.svg, glyph::to_svg(body));
  }

  const Vec2 size = glyph::bounds(body.rings).size();
  const auto holes = std::ranges::count(body.rings, true, &glyph::Ring::hole);
  const Json figures = {{"area", glyph::area(body.rings)},
                        {"mass", body.mass},
                        {"moment", body.moment},
                        {"width", size.x},
                        {"height", size.y},
                        {"parts", std::ssize(body.rings) - holes},
                        {"holes", holes},
                        {"vertices", glyph::vertex_count(body.rings)},
                        {"triangles", body.triangles.size()},
                        {"symmetry_order", glyph::Coverage(body.rings).symmetry_order(0.999)}};
  Report report{figures,
                fmt::format("{} in {}, in pixels\n", glyph::describe(body.character), font.name())};
  for (const auto& figure : figures.items()) {
    report.text += fmt::format("  {:<16}{:.6g}\n", figure.key(), figure.value().get<double>());
  }
  report.json["font"] = font.name();
  report.json["body"] = Json::parse(glyph::format_body_file(body));
  return report;
}

}  // namespace

Action define_glyph(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("character", options->character, "One character, or U+XXXX");
  arguments.option("--font", options->font, "A name in fonts.lock, or a font file");
  arguments.option("-o,--svg", options->svg, "Draw the outline and triangles in this SVG file");
  return [options](const Context& /*context*/) { return run(*options); };
}

}  // namespace demoforge::tools
