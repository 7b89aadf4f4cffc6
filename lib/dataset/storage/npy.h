#pragma once

#include "demoforge/dataset/episode.h"

// NumPy's .npy format, version 1.0. The parsers throw DataError.
namespace demoforge::dataset {

Bytes format_npy(const Array& array);
Array parse_npy(Bytes file);

// Text, as an array of no dimensions and type <U.
Bytes format_npy_text(std::string_view text);
std::string parse_npy_text(ByteView file);

}  // namespace demoforge::dataset
