#include "demoforge/push/body_store.h"

#include "demoforge/core/error.h"
#include "demoforge/core/profile.h"
#include "demoforge/glyph/body_file.h"

namespace demoforge::push {

std::shared_ptr<const Shape> BodyStore::get(const std::string& path) const {
  return shapes_.get(path, [&] {
    const Stage stage("setup");
    const std::string text = read_asset_(path);
    glyph::Body body = glyph::parse_body_file(text, path);
    if (glyph::body_file_path(body.character, text) != path) {
      throw DataError("{}: holds another body than its name says", path);
    }
    return std::make_shared<Shape>(std::move(body));
  });
}

}  // namespace demoforge::push
