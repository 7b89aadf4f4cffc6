#include "demoforge/learn/carry/inputs.h"

namespace demoforge::learn {
namespace {

using namespace carry;

constexpr float kPerMetre = 10;
constexpr float kPerMetreASecond = 5;
constexpr float kPerRadian = 8;

float* write_own(const Proprioception& own, float* out) {
  const auto& [posture, command, previous_action] = own;
  out = std::ranges::copy(
            std::array{posture.speed, 2 * posture.yaw_rate, kPerRadian * posture.roll,
                       kPerRadian * posture.pitch, posture.roll_rate, posture.pitch_rate,
                       command.speed, 2 * command.yaw_rate, 2 * (command.speed - posture.speed)},
            out)
            .out;
  return std::ranges::copy(previous_action, out).out;
}

Proprioception mirror(Proprioception own) {
  for (float* value :
       {&own.posture.yaw_rate, &own.posture.roll, &own.posture.roll_rate, &own.command.yaw_rate}) {
    *value = -*value;
  }
  own.previous_action = learn::mirror(own.previous_action);
  return own;
}

// The mean and the bounds of a map's lit cells, in its scaled coordinates.
using Extent = std::array<float, 6>;

Extent extent_of(std::span<const std::array<float, 2>> points) {
  if (points.empty()) return {};
  Box box;
  Vec2 mean;
  for (const auto& [x, y] : points) {
    box.include({x, y});
    mean = mean + Vec2{x, y} * (1.0 / static_cast<double>(points.size()));
  }
  Extent extent{};
  std::ranges::copy(std::array{mean.x, mean.y, box.low.x, box.low.y, box.high.x, box.high.y},
                    extent.begin());
  return extent;
}

}  // namespace

Action mirror(Action action) {
  return {-action[0], action[1], action[2], -action[3]};
}

void TeacherView::see(const Observation& observation) {
  Frame frame{};
  std::ranges::transform(observation.spheres, frame.begin(), [](const Sphere& sphere) {
    return std::array{kPerMetre * sphere.x, kPerMetre * sphere.y, kPerMetreASecond * sphere.vx,
                      kPerMetreASecond * sphere.vy};
  });
  if (count_ == 0) frames_.fill(frame);
  std::shift_right(frames_.begin(), frames_.end(), 1);
  frames_[0] = frame;
  count_ = observation.spheres.size();
  own_ = observation.own;
}

TeacherView TeacherView::shuffled(Random& random) const {
  TeacherView view = *this;
  for (Frame& frame : view.frames_) random.shuffle(std::span(frame).first(count_));
  return view;
}

Batch TeacherView::batch_of(std::span<const TeacherView* const> views) {
  const size_t size = views.size();
  size_t slots = 0;
  for (const TeacherView* view : views) slots = std::max(slots, view->count_);
  Batch batch;
  float* sets = add_floats(batch, "sets", {slots, size, kTeacherFrames, kSphereFeatures}).data();
  float* present = add_floats(batch, "present", {slots, size, 1, 1}).data();
  float* own = add_floats(batch, "own", {size, kTeacherOwnFeatures}).data();
  for (size_t slot = 0; slot < slots; ++slot) {
    for (const TeacherView* view : views) {
      for (const Frame& frame : view->frames_) sets = std::ranges::copy(frame[slot], sets).out;
      *present++ = slot < view->count_ ? 1 : 0;
    }
  }
  for (const TeacherView* view : views) {
    own = write_own(view->own_, own);
    *own++ = static_cast<float>(view->count_) / kMaxSpheres;
  }
  return batch;
}

Touch::Touch(const Proprioception& own_state, const ContactMap& contacts) : own(own_state) {
  for (size_t cell = 0; cell < contacts.size() && lit < cells.size(); ++cell) {
    if (contacts[cell] != 0) cells[lit++] = static_cast<uint8_t>(cell);
  }
}

Batch StudentView::batch_of(std::span<const StudentView> views) {
  constexpr float kPerChange = 4;  // a frame moves the spheres by a fraction of a cell
  const size_t size = views.size();
  Batch batch;
  float* sets = add_floats(batch, "sets", {kMaxSpheres, size, kStudentFrames, 2}).data();
  float* present = add_floats(batch, "present", {kMaxSpheres, size, kStudentFrames, 1}).data();
  float* own = add_floats(batch, "own", {size, kStudentOwnFeatures}).data();
  const auto centre = [](int cell) {
    return static_cast<float>(kPerMetre * ((cell + 0.5) * kCellSide - kPlateHalfSide));
  };
  for (size_t i = 0; i < size; ++i) {
    const auto& [past, mirrored] = views[i];
    Extent now{};
    for (size_t age = 0; age < kStudentFrames; ++age) {
      const Touch& touch = past[past.size() - 1 - std::min(age, past.size() - 1)];
      const Proprioception body = mirrored ? mirror(touch.own) : touch.own;
      if (age == 0) own = write_own(body, own);
      std::array<std::array<float, 2>, kMaxSpheres> points{};
      for (size_t slot = 0; slot < touch.lit; ++slot) {
        points[slot] = {centre(touch.cells[slot] / kMapSide),
                        centre(touch.cells[slot] % kMapSide) * (mirrored ? -1.0F : 1.0F)};
        const size_t place = (slot * size + i) * kStudentFrames + age;
        std::ranges::copy(points[slot], sets + 2 * place);
        present[place] = 1;
      }
      const Extent extent = extent_of(std::span(points).first(touch.lit));
      for (size_t k = 0; k < extent.size(); ++k) {
        *own++ =
            age == 0 ? now[k] = extent[k] : std::tanh(kPerChange * (extent[k] - now[k]) / 2) * 2;
      }
      const float gained = body.posture.speed - past.back().own.posture.speed;
      own = std::ranges::copy(
                std::array{static_cast<float>(touch.lit) / kMaxSpheres, kPerMetreASecond * gained,
                           2 * body.posture.yaw_rate, kPerRadian * body.posture.roll,
                           kPerRadian * body.posture.pitch},
                own)
                .out;
    }
  }
  return batch;
}

}  // namespace demoforge::learn
