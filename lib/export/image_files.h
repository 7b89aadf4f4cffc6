#pragma once

#include <functional>
#include <string>

#include "demoforge/core/bytes.h"
#include "demoforge/push/raster.h"

namespace demoforge::exports {

struct Image {
  int width = 0;
  int height = 0;
  Bytes pixels;  // RGB, row by row
};

std::string encode_png(const Image& image);

// A looping GIF whose palette holds the blends of `colours`, of which there may be up to five.
std::string encode_gif(size_t frames, const std::function<const Image&(size_t)>& frame,
                       const std::vector<push::Colour>& colours, int centiseconds_per_frame);

}  // namespace demoforge::exports
