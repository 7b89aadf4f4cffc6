#pragma once

#include <string>
#include <string_view>

#include "demoforge/glyph/body.h"

// The files under bodies/ in a release.
namespace demoforge::glyph {

std::string format_body_file(const Body& body);

// Throws DataError, naming `source`, unless the text holds a body that is consistent with itself
// and safe to hand to an engine.
Body parse_body_file(std::string_view text, std::string_view source);

// "bodies/u0041-DIGEST.json", where the digest is of the file's text.
std::string body_file_path(char32_t character, std::string_view text);

// "u0041": distinct for every character on file systems that fold case.
std::string character_slug(char32_t character);

}  // namespace demoforge::glyph
