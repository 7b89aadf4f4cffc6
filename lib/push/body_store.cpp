#include "demoforge/push/body_store.h"

#include "demoforge/core/error.h"
#include "demoforge/core/profile.h"
#include "demoforge/glyph/body_file.h"

namespace demoforge::push {
namespace {

std::shared_ptr<const Shape> parse_shape(const std::string& path, const std::string& text) {
  const Stage stage("setup");
  glyph::Body body = glyph::parse_body_file(text, path);
  if (glyph::body_file_path(body.character, text) != path) {
    throw DataError("{}: holds another body than its name says", path);
  }
  return std::make_shared<Shape>(std::move(body));
}

}  // namespace

Shapes parse_shapes(const dataset::Assets& bodies) {
  Shapes shapes;
  for (const auto& [path, text] : bodies) shapes[path] = parse_shape(path, text);
  return shapes;
}

std::shared_ptr<const Shape> BodyStore::get(const std::string& path) const {
  return shapes_.get(path, [&] { return parse_shape(path, read_asset_(path)); });
}

}  // namespace demoforge::push
