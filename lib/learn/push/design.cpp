#include "demoforge/learn/push/design.h"

#include "demoforge/glyph/build_body.h"

namespace demoforge::learn {
namespace {

size_t count_features(const Encoding& encoding) {
  const push::Shape square(*glyph::build_body({{{0, 0}, {0, 1}, {1, 1}, {1, 0}}}, 1));
  const Outline outline(square, 1);
  std::vector<float> features;
  encoding.add_features({.outline = &outline}, features);
  return features.size();
}

}  // namespace

Design::Design(const Json& model_table, std::u32string characters)
    : characters_(std::move(characters)),
      alphabet_(U"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"),
      shape_{.kind = model_table["kind"],
             .sees_images = model_table["inputs"] == "image",
             .width = model_table["width"],
             .blocks = model_table["blocks"],
             .temperature = model_table["temperature"]} {
  for (const char32_t character : characters_) {
    if (alphabet_.find(character) == std::u32string::npos) alphabet_ += character;
  }
  if (model_table["inputs"] == "outline") {
    alphabet_.clear();
    encoding_ = make_outline_encoding();
  } else {
    encoding_ = is_mixture() ? make_glyph_frame_encoding()
                             : make_published_encoding(alphabet_.size(), !shape_.sees_images);
  }
  shape_.alphabet_size = std::ssize(alphabet_);
  shape_.features = static_cast<int64_t>(count_features(*encoding_));
}

push::Repertoire Design::repertoire(Json rules, dataset::Assets bodies) const {
  return {std::move(rules), uses_outline() ? std::nullopt : std::optional(characters_),
          std::move(bodies)};
}

int Design::letter_of(char32_t character) const {
  repertoire({}, {}).require(character);
  return uses_outline() ? 0 : static_cast<int>(alphabet_.find(character));
}

}  // namespace demoforge::learn
