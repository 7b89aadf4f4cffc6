#include "demoforge/dataset/storage/npy.h"

#include <fmt/ranges.h>

#include <charconv>
#include <cstring>

#include "demoforge/core/error.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {
namespace {

constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
constexpr size_t kPreambleBytes = kMagic.size() + 2;
constexpr size_t kAlignment = 64;

struct Header {
  std::string type;
  std::vector<uint64_t> shape;
  size_t data_offset;
};

std::string describe(std::string_view type, const std::vector<uint64_t>& shape) {
  return fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                     fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

Bytes with_header(std::string_view type, const std::vector<uint64_t>& shape, ByteView data) {
  std::string text = describe(type, shape);
  text.append(kAlignment - 1 - (kPreambleBytes + text.size()) % kAlignment, ' ') += '\n';
  const std::array length = {static_cast<uint8_t>(text.size()),
                             static_cast<uint8_t>(text.size() >> 8)};
  Bytes file;
  append(file, as_bytes(kMagic));
  append(file, length);
  append(file, as_bytes(text));
  append(file, data);
  return file;
}

std::string_view between(std::string_view text, std::string_view opening, char closing) {
  const size_t start = text.find(opening);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find(closing));
}

Header parse_header(ByteView file) {
  if (file.size() < kPreambleBytes || !as_text(file).starts_with(kMagic)) {
    throw DataError("not a .npy file of version 1.0");
  }
  const size_t length = file[kMagic.size()] + size_t{256} * file[kMagic.size() + 1];
  if (length > file.size() - kPreambleBytes) throw DataError("truncated .npy header");
  const std::string_view text = as_text(file).substr(kPreambleBytes, length);

  Header header{std::string(between(text, "'descr': '", '\'')), {}, kPreambleBytes + length};
  for (const std::string& item : split(between(text, "'shape': (", ')'), ',')) {
    const size_t first = item.find_first_not_of(' ');
    if (first == std::string::npos || header.shape.size() == kMaxDimensions) break;
    std::from_chars(&item[first], item.data() + item.size(), header.shape.emplace_back());
  }
  // Only NumPy's own spelling is taken, so that NumPy cannot read something else from the file.
  if (text.substr(0, text.find_last_not_of(" \n") + 1) != describe(header.type, header.shape)) {
    throw DataError("unsupported .npy header {}", shorten(text));
  }
  return header;
}

}  // namespace

Bytes format_npy(const Array& array) {
  return with_header(numpy_name(array.layout.dtype), array.layout.shape, array.bytes);
}

Array parse_npy(Bytes file) {
  Header header = parse_header(file);
  Layout layout{parse_dtype(header.type), std::move(header.shape)};
  if (layout.byte_count() != file.size() - header.data_offset) {
    throw DataError("the data does not fill the shape {}", layout.to_string());
  }
  file.erase(file.begin(), file.begin() + static_cast<ptrdiff_t>(header.data_offset));
  return {std::move(layout), std::move(file)};
}

Bytes format_npy_text(std::string_view text) {
  const std::u32string characters = decode_utf8(text);
  return with_header(fmt::format("<U{}", characters.size()), {}, bytes_of(characters));
}

std::string parse_npy_text(ByteView file) {
  const Header header = parse_header(file);
  const ByteView data = file.subspan(header.data_offset);
  if (!header.shape.empty() || data.size() % 4 != 0 ||
      header.type != fmt::format("<U{}", data.size() / 4)) {
    throw DataError("not one piece of text");
  }
  std::u32string characters(data.size() / 4, 0);
  std::memcpy(characters.data(), data.data(), data.size());
  for (const char32_t character : characters) {
    if (character > 0x10FFFF || (character >= 0xD800 && character <= 0xDFFF)) {
      throw DataError("not Unicode text");
    }
  }
  return encode_utf8(characters);
}

}  // namespace demoforge::dataset
