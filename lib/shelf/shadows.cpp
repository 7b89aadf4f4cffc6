#include "demoforge/shelf/shadows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "demoforge/shelf/shadows.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace demoforge::shelf::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, 8>;
using V = hn::Vec<Doubles>;
using Bytes = hn::CappedTag<uint8_t, kRowUnit>;

HWY_INLINE V all(double value) {
  return hn::Set(Doubles(), value);
}

// Where each way is over a prism's footprint, as shares of its length. Empty if enter > leave.
struct Crossing {
  V enter, leave;
};

HWY_INLINE Crossing cross_slab(double from, V way, double half_side) {
  const V inverse = all(1) / hn::IfThenElse(way == all(0), all(1e-30), way);
  const V first = all(-half_side - from) * inverse;
  const V second = all(half_side - from) * inverse;
  return {hn::Min(first, second), hn::Max(first, second)};
}

HWY_INLINE Crossing cross_box(const Prism& box, Vec2 to_centre, V x, V y) {
  const Vec2 from = box.rotation.undo(to_centre * -1);
  const V cosine = all(box.rotation.cosine);
  const V sine = all(box.rotation.sine);
  const Crossing along = cross_slab(from.x, cosine * x + sine * y, box.half_sides.x);
  const Crossing across = cross_slab(from.y, cosine * y - sine * x, box.half_sides.y);
  return {hn::Max(along.enter, across.enter), hn::Min(along.leave, across.leave)};
}

// `ahead` and `aside` place the centre against each way, both times the way's length.
HWY_INLINE Crossing cross_cylinder(double radius, V ahead, V aside, V squared_length) {
  const V slack = all(radius * radius) * squared_length - aside * aside;
  const V half_chord = hn::IfThenElse(slack < all(0), all(-1), hn::Sqrt(hn::Abs(slack)));
  return {(ahead - half_chord) / squared_length, (ahead + half_chord) / squared_length};
}

}  // namespace

void cast_shadows_in_lanes(const Fan& fan, std::span<const Prism> scene, const Grid& grid,
                           uint8_t* first) {
  const Doubles tag;
  const size_t stride = fan.x.size();
  const Vec2 origin = camera_at(fan.camera_column).position.ground;
  std::array<double, kCameraRows> eyes{};
  for (size_t row = 0; row < kCameraRows; ++row) {
    eyes[row] = camera_at(row * kCameraColumns).position.z;
  }
  std::vector<double> reaches;
  for (const Prism& prism : scene)
    reaches.push_back(length(prism.half_sides) + prism.radius + 1e-6);

  for (size_t column = 0; column < stride; column += hn::Lanes(tag)) {
    const V x = hn::LoadU(tag, &fan.x[column]);
    const V y = hn::LoadU(tag, &fan.y[column]);
    const V size = hn::LoadU(tag, &fan.length[column]);
    const V end = all(1) - all(grid.edge / 2) / size;
    std::array<V, kCameraRows> tops;
    tops.fill(all(0));
    for (size_t i = 0; i < scene.size(); ++i) {
      const Prism& prism = scene[i];
      const Vec2 to_centre = prism.centre - origin;
      const V aside = all(to_centre.y) * x - all(to_centre.x) * y;
      const V ahead = all(to_centre.x) * x + all(to_centre.y) * y;
      const V reach = all(reaches[i]) * size;
      if (hn::AllFalse(tag, hn::And(hn::Abs(aside) < reach, ahead - reach < size * size))) continue;

      const Crossing crossing = prism.radius > 0
                                    ? cross_cylinder(prism.radius, ahead, aside, size * size)
                                    : cross_box(prism, to_centre, x, y);
      const V leave = hn::Min(crossing.leave, end);
      const auto crosses = crossing.enter <= leave;
      // A camera below the top is blocked by the top's near edge; one above it, by the far edge.
      const V near = all(1) / crossing.enter;
      const V far = all(1) / leave;
      for (size_t row = 0; row < kCameraRows; ++row) {
        const double rise = prism.height - eyes[row];
        const V top = all(eyes[row]) + all(rise) * (rise > 0 ? near : far);
        tops[row] = hn::Max(tops[row], hn::IfThenElseZero(crosses, top));
      }
    }
    for (size_t row = 0; row < kCameraRows; ++row) {
      const V layer = hn::Min(tops[row], all(kHeight)) * all(1 / grid.edge) + all(0.5);
      const hn::Rebind<uint8_t, Doubles> bytes;
      hn::StoreU(hn::DemoteTo(bytes, hn::DemoteTo(hn::Rebind<int32_t, Doubles>(), layer)), bytes,
                 first + (row * kCameraColumns + fan.camera_column) * stride + column);
    }
  }
}

void clamp_rows_in_lanes(std::span<uint8_t> first, const uint8_t* low, const uint8_t* high) {
  const Bytes tag;
  for (size_t i = 0; i < first.size(); i += hn::Lanes(tag)) {
    const auto raised = hn::Max(hn::LoadU(tag, &first[i]), hn::LoadU(tag, low + i));
    hn::StoreU(hn::Min(raised, hn::LoadU(tag, high + i)), tag, &first[i]);
  }
}

void count_at_most_in_lanes(std::span<const uint8_t> rows, size_t layers, uint8_t* counts) {
  constexpr size_t kLayersAtOnce = 6;
  const Bytes tag;
  const hn::RebindToSigned<Bytes> signed_tag;  // older processors compare only signed bytes
  const size_t stride = rows.size() / kCameras;
  for (size_t column = 0; column < stride; column += hn::Lanes(tag)) {
    for (size_t lowest = 0; lowest < layers; lowest += kLayersAtOnce) {
      std::array<hn::Vec<decltype(signed_tag)>, kLayersAtOnce> sums;
      sums.fill(hn::Set(signed_tag, kCameras));
      for (size_t camera = 0; camera < kCameras; ++camera) {
        const auto values =
            hn::BitCast(signed_tag, hn::LoadU(tag, &rows[camera * stride + column]));
        for (size_t i = 0; i < kLayersAtOnce; ++i) {
          const auto above = values > hn::Set(signed_tag, static_cast<int8_t>(lowest + i));
          sums[i] = hn::IfThenElse(above, sums[i] - hn::Set(signed_tag, 1), sums[i]);
        }
      }
      for (size_t i = 0; i < std::min(kLayersAtOnce, layers - lowest); ++i) {
        hn::StoreU(hn::BitCast(tag, sums[i]), tag, counts + (lowest + i) * stride + column);
      }
    }
  }
}

}  // namespace demoforge::shelf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace demoforge::shelf {

HWY_EXPORT(cast_shadows_in_lanes);
HWY_EXPORT(clamp_rows_in_lanes);
HWY_EXPORT(count_at_most_in_lanes);

void cast_shadows(const Fan& fan, std::span<const Prism> scene, const Grid& grid, uint8_t* first) {
  HWY_DYNAMIC_DISPATCH(cast_shadows_in_lanes)(fan, scene, grid, first);
}

void clamp_rows(std::span<uint8_t> first, const uint8_t* low, const uint8_t* high) {
  HWY_DYNAMIC_DISPATCH(clamp_rows_in_lanes)(first, low, high);
}

Voxels count_at_most(std::span<const uint8_t> rows, size_t layers) {
  Voxels counts(rows.size() / kCameras * layers);
  HWY_DYNAMIC_DISPATCH(count_at_most_in_lanes)(rows, layers, counts.data());
  return counts;
}

}  // namespace demoforge::shelf
#endif
