#include "demoforge/export/image_files.h"

#include <gif_lib.h>

#include <unordered_map>

#include "demoforge/core/error.h"
#include "demoforge/core/owned.h"
#include "demoforge/dataset/storage/compression.h"

namespace demoforge::exports {
namespace {

constexpr int kPaletteSize = 256;
constexpr uint8_t kUnchanged = kPaletteSize - 1;  // transparent, so that it compresses well
constexpr int kBlendsPerPair = 24;

class Palette {
 public:
  explicit Palette(const std::vector<push::Colour>& colours) {
    for (size_t a = 0; a < colours.size(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        for (int step = 0; step <= kBlendsPerPair; ++step) {
          const auto blend = [&](int channel) {
            return static_cast<GifByteType>(
                (colours[a][channel] * step + colours[b][channel] * (kBlendsPerPair - step)) /
                kBlendsPerPair);
          };
          entries_.push_back({blend(0), blend(1), blend(2)});
        }
      }
    }
    entries_.resize(kPaletteSize);
  }

  const GifColorType* entries() const { return entries_.data(); }

  uint8_t nearest(const uint8_t* rgb) {
    const auto [known, is_new] = nearest_.try_emplace(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
    if (is_new) {
      const auto distance = [&](const GifColorType& entry) {
        return std::abs(entry.Red - rgb[0]) + std::abs(entry.Green - rgb[1]) +
               std::abs(entry.Blue - rgb[2]);
      };
      const auto usable = std::span(entries_).first(kUnchanged);
      known->second = std::ranges::min_element(usable, {}, distance) - usable.begin();
    }
    return known->second;
  }

 private:
  std::vector<GifColorType> entries_;
  std::unordered_map<int, uint8_t> nearest_;
};

void check(int status) {
  if (status != GIF_OK) throw Error("giflib could not encode the picture");
}

void close_gif(GifFileType* gif) {
  EGifCloseFile(gif, nullptr);
}

void start_gif(GifFileType* gif, const Image& first, const Palette& palette) {
  const Owned<ColorMapObject, GifFreeMapObject> map(
      GifMakeMapObject(kPaletteSize, palette.entries()));
  EGifSetGifVersion(gif, true);
  check(EGifPutScreenDesc(gif, first.width, first.height, 8, 0, map.get()));
  check(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
  check(EGifPutExtensionBlock(gif, 3, "\1\0\0"));  // loop for ever
  check(EGifPutExtensionTrailer(gif));
}

void append_big_endian(Bytes& bytes, uint32_t value) {
  for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<uint8_t>(value >> shift));
}

void append_png_chunk(Bytes& file, std::string_view type, ByteView data) {
  append_big_endian(file, data.size());
  append(file, as_bytes(type));
  append(file, data);
  append_big_endian(file, dataset::crc32(ByteView(file).last(type.size() + data.size())));
}

}  // namespace

// As in the PNG specification, sections 5 and 11.2. libpng is tied to zlib, which is several times
// slower than libdeflate on frames.
std::string encode_png(const Image& image) {
  Bytes header;
  append_big_endian(header, image.width);
  append_big_endian(header, image.height);
  append(header, std::array<uint8_t, 5>{8, 2, 0, 0, 0});  // 8-bit RGB, not interlaced

  const size_t row_bytes = size_t{3} * image.width;
  Bytes rows;
  rows.reserve(image.pixels.size() + image.height);
  for (size_t first = 0; first < image.pixels.size(); first += row_bytes) {
    rows.push_back(0);  // no filter
    append(rows, ByteView(image.pixels).subspan(first, row_bytes));
  }
  Bytes stream;
  append_compressed(stream, dataset::Codec::kZlib, rows);

  Bytes file;
  append(file, as_bytes("\x89PNG\r\n\x1a\n"));
  append_png_chunk(file, "IHDR", header);
  append_png_chunk(file, "IDAT", stream);
  append_png_chunk(file, "IEND", {});
  return std::string(as_text(file));
}

std::string encode_gif(size_t frames, const std::function<const Image&(size_t)>& frame,
                       const std::vector<push::Colour>& colours, int centiseconds_per_frame) {
  std::string file;
  const auto write = [](GifFileType* gif, const GifByteType* bytes, int count) {
    *static_cast<std::string*>(gif->UserData) += as_text({bytes, static_cast<size_t>(count)});
    return count;
  };
  Owned<GifFileType, close_gif> gif(EGifOpen(&file, write, nullptr));
  Palette palette(colours);
  Bytes shown;
  for (size_t i = 0; i < frames; ++i) {
    const Image& image = frame(i);
    if (i == 0) start_gif(gif.get(), image, palette);
    const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, centiseconds_per_frame,
                                          kUnchanged};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(gif.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    check(EGifPutImageDesc(gif.get(), 0, 0, image.width, image.height, false, nullptr));
    Bytes indices(image.pixels.size() / 3);
    for (size_t at = 0; at < indices.size(); ++at) {
      const uint8_t* rgb = &image.pixels[3 * at];
      indices[at] =
          i > 0 && std::equal(rgb, rgb + 3, &shown[3 * at]) ? kUnchanged : palette.nearest(rgb);
    }
    check(EGifPutLine(gif.get(), indices.data(), static_cast<int>(indices.size())));
    shown = image.pixels;
  }
  gif.reset();  // writes the trailer
  return file;
}

}  // namespace demoforge::exports
