#include "demoforge/export/film.h"

#include <deque>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/export/image_files.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/checks.h"
#include "demoforge/push/renderer.h"

namespace demoforge::exports {
namespace {

constexpr int kGapPx = 4;
constexpr int kSheetColumns = 8;
constexpr int kGifColumns = 4;
constexpr size_t kHeldFrames = 20;  // of the last state, before the GIF starts again
constexpr push::Colour kGapColour = {255, 255, 255};

class Film {
 public:
  Film(const dataset::Release& release, const dataset::Row& row, int size) : size_(size) {
    episode_ = release.read(row, push::kImagesName);
    const std::string body = push::Record(episode_).metadata.value("body", "");
    if (body.empty()) episode_ = release.read(row);
    const push::Record& record = record_.emplace(episode_);
    push::Findings findings;
    if (!push::check_arrays(record, findings) || (body.empty() && record.images.empty())) {
      throw DataError("{}: cannot be drawn; audit says why", row.key);
    }
    if (body.empty()) return;
    shape_ = push::BodyStore(release.asset_reader()).get(body);
    renderer_.emplace(shape_->body, record.rules.physics.pusher_radius_px, size);
  }

  size_t steps() const { return record_->steps(); }

  // The state after `step` steps, as the tile at a column and row of `image`.
  void draw(size_t step, Image& image, int column, int row) {
    const push::Record& record = *record_;
    Bytes drawn;
    if (renderer_) {
      drawn.resize(renderer_->frame_bytes());
      renderer_->draw(step < steps() ? record.observations[step] : record.next_observations.back(),
                      drawn);
    }
    const ByteView source = renderer_ ? drawn : record.frame(std::min(step, steps() - 1));
    const size_t source_size = renderer_ ? size_ : record.image_size;
    for (size_t y = 0; y < size_; ++y) {
      uint8_t* line = &image.pixels[3 * ((row * (size_ + kGapPx) + y) * image.width +
                                         column * (size_ + kGapPx))];
      for (size_t x = 0; x < size_; ++x) {
        std::copy_n(&source[3 * (y * source_size / size_ * source_size + x * source_size / size_)],
                    3, line + 3 * x);
      }
    }
  }

 private:
  size_t size_;
  dataset::Episode episode_;
  std::optional<push::Record> record_;
  std::shared_ptr<const push::Shape> shape_;
  std::optional<push::Renderer> renderer_;
};

Image blank_grid(int columns, int rows, int size) {
  Image image{columns * (size + kGapPx) - kGapPx, rows * (size + kGapPx) - kGapPx};
  image.pixels.assign(size_t{3} * image.width * image.height, kGapColour[0]);
  return image;
}

}  // namespace

std::string format_gif(const dataset::Release& release, const std::vector<dataset::Row>& rows,
                       int size) {
  std::deque<Film> films;
  size_t longest = 0;
  for (const dataset::Row& row : rows) {
    longest = std::max(longest, films.emplace_back(release, row, size).steps());
  }
  const int count = static_cast<int>(films.size());
  const int columns = std::min(count, kGifColumns);
  Image image = blank_grid(columns, (count + columns - 1) / columns, size);
  const auto frame = [&](size_t step) -> const Image& {
    throw_if_interrupted();
    for (int i = 0; i < count; ++i) {
      if (step <= films[i].steps()) films[i].draw(step, image, i % columns, i / columns);
    }
    return image;
  };
  return encode_gif(
      longest + kHeldFrames, frame,
      {push::kPaperColour, push::kGoalColour, push::kGlyphColour, push::kPusherColour, kGapColour},
      100 / push::kControlHz);
}

std::string format_contact_sheet(const dataset::Release& release,
                                 const std::vector<dataset::Row>& rows, int size) {
  const int count = static_cast<int>(rows.size());
  Image image = blank_grid(kSheetColumns, count, size);
  for (int row = 0; row < count; ++row) {
    Film film(release, rows[row], size);
    for (int column = 0; column < kSheetColumns; ++column) {
      film.draw(column * film.steps() / (kSheetColumns - 1), image, column, row);
    }
  }
  return encode_png(image);
}

}  // namespace demoforge::exports
