#include "demoforge/push/raster.h"

#include <utility>

namespace demoforge::push {

Raster::Raster(int size) : size_(size), changes_(static_cast<size_t>(size) * (size + 2)) {}

void Raster::add_edge(Vec2 from, Vec2 to) {
  const double sign = from.y > to.y ? 1 : -1;
  if (from.y > to.y) std::swap(from, to);
  const double top = std::max(from.y, 0.0);
  const double bottom = std::min(to.y, static_cast<double>(size_));
  if (!(bottom - top > 1e-9)) return;
  touched_.include({from.x, top});
  touched_.include({to.x, bottom});

  const double slope = (to.x - from.x) / (to.y - from.y);
  for (int row = static_cast<int>(top); row < bottom; ++row) {
    const double upper = std::max<double>(top, row);
    const double lower = std::min<double>(bottom, row + 1);
    add_within_row(row, from.x + slope * (upper - from.y), from.x + slope * (lower - from.y),
                   sign * (lower - upper));
  }
}

// Each piece of the edge covers its own pixel in part, and all those to its right in full.
void Raster::add_within_row(int row, double x_a, double x_b, double height) {
  float* changes = &changes_[static_cast<size_t>(row) * (size_ + 2)];
  const auto add_piece = [&](double middle_x, double piece_height) {
    const double x = std::clamp<double>(middle_x, 0, size_);
    const int column = static_cast<int>(x);
    changes[column] += static_cast<float>(piece_height * (column + 1 - x));
    changes[column + 1] += static_cast<float>(piece_height * (x - column));
  };
  const double right = std::max(x_a, x_b);
  double left = std::min(x_a, x_b);
  const auto next_boundary = [&] {
    return left < 0 ? 0 : (left < size_ ? static_cast<int>(left) + 1 : HUGE_VAL);
  };
  if (right <= next_boundary()) return add_piece((left + right) / 2, height);
  const double height_per_x = height / (right - left);
  while (left < right) {
    const double end = std::min(right, next_boundary());
    add_piece((left + end) / 2, height_per_x * (end - left));
    left = end;
  }
}

void Raster::paint(std::span<uint8_t> image, Colour colour, float opacity) {
  const Box box = std::exchange(touched_, {});
  const auto index = [&](double at, int limit) {
    return static_cast<int>(std::clamp<double>(at, 0, limit));
  };
  const int first_column = index(box.low.x - 1, size_);
  const int end_column = index(std::max(box.high.x, 0.0) + 3, size_ + 2);
  for (int row = index(box.low.y, size_); row < index(box.high.y + 1, size_); ++row) {
    float* changes = &changes_[static_cast<size_t>(row) * (size_ + 2)];
    uint8_t* pixels = &image[size_t{3} * row * size_];
    float covered = 0;
    for (int column = first_column; column < end_column; ++column) {
      covered += std::exchange(changes[column], 0.0F);
      if (covered < 1.0F / 512 || column >= size_) continue;
      // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative
      const int weight = static_cast<int>(std::min(covered, 1.0F) * opacity * 256 + 0.5F);
      for (int channel = 0; channel < 3; ++channel) {
        uint8_t& value = pixels[3 * column + channel];
        value =
            static_cast<uint8_t>((value * (256 - weight) + colour[channel] * weight + 128) >> 8);
      }
    }
  }
}

}  // namespace demoforge::push
