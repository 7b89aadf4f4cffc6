#include "support.h"

#include "demoforge/dataset/generate.h"
#include "demoforge/glyph/build_body.h"
#include "demoforge/glyph/font_lock.h"
#include "demoforge/tasks/registry.h"

namespace demoforge::test {

const glyph::Font& default_font() {
  static const glyph::Font font = glyph::FontCatalog({}).open(glyph::kDefaultFont, {});
  return font;
}

push::Shape shape_of(char32_t character) {
  return push::Shape(glyph::build_body(default_font(), character));
}

dataset::Generator smoke(const std::vector<std::string>& overrides) {
  return {dataset::Pipeline::load("push-smoke", overrides, all_tasks()), {}, {}};
}

void generate_smoke(const fs::path& folder, const std::vector<std::string>& overrides,
                    int workers) {
  dataset::generate(smoke(overrides), folder, {workers});
}

Json read_reference(const std::string& name) {
  const fs::path path = fs::path(SOURCE_FOLDER) / "../shared/reference/push" / name;
  return fs::exists(path) ? Json::parse(read_input_file(path, kGiB)) : Json();
}

}  // namespace demoforge::test
