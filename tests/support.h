#pragma once

#include <gmock/gmock.h>

#include "demoforge/core/error.h"
#include "demoforge/dataset/generator.h"
#include "demoforge/glyph/font.h"
#include "demoforge/push/start.h"

namespace demoforge::test {

const glyph::Font& default_font();
push::Shape shape_of(char32_t character);

// The pipeline push-smoke.
dataset::Generator smoke(const std::vector<std::string>& overrides = {});
void generate_smoke(const fs::path& folder, const std::vector<std::string>& overrides = {},
                    int workers = 2);

// A file of the original's runs, which lie beside the checkout. Null where they are absent.
Json read_reference(const std::string& name);
inline constexpr const char* kNoReference = "../shared/reference/push is absent";

template <class Exception>
auto throws(const std::string& part) {
  return testing::ThrowsMessage<Exception>(testing::HasSubstr(part));
}

}  // namespace demoforge::test
