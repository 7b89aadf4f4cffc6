#include "demoforge/shelf/layout.h"

#include "demoforge/core/error.h"
#include "demoforge/shelf/images.h"

namespace demoforge::shelf {
namespace {

constexpr int kTriesPerObject = 200;
constexpr int kTriesPerScene = 1000;
constexpr double kEdgeRoom = 20;
constexpr double kWallEdgeRoom = 5;
constexpr double kWallGap = 3;
constexpr double kWallYaw = 3 * portable::kPi / 180;

// Each step returns false when the scene must start again.
class Arranger {
 public:
  Arranger(const Layout& layout, Random& random) : layout_(layout), random_(random) {}

  std::optional<Scene> arrange() {
    std::vector<Kind> small = {kSoup, kTuna, kPudding, kGelatin, kMeat, kBrick};
    const int duplicates = layout_.extra_objects + (layout_.tier == "low" ? 1 : 0);
    for (int i = 0; i < duplicates; ++i) small.push_back(small[random_.below(6)]);
    if (has_unseen()) small[random_.below(small.size())] = kPie;
    if (!(layout_.tier == "extreme" ? build_wall() : scatter_tall())) return std::nullopt;
    const double nearest = layout_.tier == "low" ? 0 : layout_.tier == "high" ? 220 : 120;
    for (const Kind kind : small) {
      if (!scatter(kind, nearest, kDepth)) return std::nullopt;
    }
    return scene_;
  }

 private:
  bool has_unseen() const { return layout_.objects == "unseen"; }
  float uniform(double low, double high) { return static_cast<float>(random_.uniform(low, high)); }

  Object make(Kind kind) {
    Object object = Object::of(kind);
    if (layout_.objects == "shifted") {
      object.side_x *= uniform(0.8, 1.2);
      object.side_y = object.is_round() ? object.side_x : object.side_y * uniform(0.8, 1.2);
    }
    return object;
  }

  bool add_if_clear(const Object& object) {
    const Prism prism = Prism::of(object);
    if (!Box{{0, 0}, {kWidth, kDepth}}.grown(-kEdgeRoom).contains(prism.bounds())) return false;
    for (const Prism& other : placed_) {
      if (gap_between(prism, other) <= layout_.clearance) return false;
    }
    add(object);
    return true;
  }

  void add(const Object& object) {
    scene_.push_back(object);
    placed_.push_back(Prism::of(object));
  }

  bool scatter(Kind kind, double nearest, double farthest) {
    Object object = make(kind);
    for (int i = 0; i < kTriesPerObject; ++i) {
      object.x = uniform(0, kWidth);
      object.y = uniform(nearest, farthest);
      object.yaw = uniform(0, portable::kTwoPi);
      if (add_if_clear(object)) return true;
    }
    return false;
  }

  bool scatter_tall() {
    std::vector<Kind> tall = {kCoffee, kCracker, kSugar, kMustard, kBleach};
    random_.shuffle(tall);
    if (layout_.tier == "low") tall.pop_back();
    if (has_unseen()) std::ranges::copy(std::array{kChips, kMilk}, tall.begin());
    const double farthest = layout_.tier == "low" ? 200 : 220;
    return std::ranges::all_of(tall, [&](Kind kind) { return scatter(kind, 0, farthest); });
  }

  bool build_wall() {
    std::vector<Kind> kinds = {kCracker, kCracker, kBleach, kMustard, kSugar};
    random_.shuffle(kinds);
    Scene wall;
    std::vector<double> shares = {random_.uniform(0, 1)};  // of the slack, summed up to each gap
    double slack = kWidth - 2 * kWallEdgeRoom + kWallGap;
    for (const Kind kind : kinds) {
      Object& object = wall.emplace_back(make(kind));
      object.yaw = uniform(-kWallYaw, kWallYaw) + (kind == kSugar ? portable::kPi / 2 : 0);
      slack -= Prism::of(object).bounds().size().x + kWallGap;
      shares.push_back(shares.back() + random_.uniform(0, 1));
    }
    if (slack < 0) return false;
    double used = kWallEdgeRoom;
    for (size_t i = 0; i < wall.size(); ++i) {
      const Vec2 size = Prism::of(wall[i]).bounds().size();
      wall[i].x = static_cast<float>(used + slack * shares[i] / shares.back() + size.x / 2);
      wall[i].y = static_cast<float>(kWallEdgeRoom + size.y / 2);
      used += size.x + kWallGap;
      add(wall[i]);
    }
    return stand_behind(wall[std::ranges::find(kinds, kMustard) - kinds.begin()]) &&
           (!has_unseen() || (scatter(kChips, 120, kDepth) && scatter(kMilk, 120, kDepth)));
  }

  bool stand_behind(const Object& mustard) {
    Object cracker = make(kCracker);
    const auto room = static_cast<float>(kEdgeRoom + cracker.side_x / 2 + 1);
    cracker.x = std::clamp(mustard.x, room, static_cast<float>(kWidth) - room);
    for (int y = static_cast<int>(mustard.y); y < kDepth; ++y) {
      cracker.y = static_cast<float>(y);
      if (add_if_clear(cracker)) return true;
    }
    return false;
  }

  const Layout& layout_;
  Random& random_;
  Scene scene_;
  std::vector<Prism> placed_;
};

bool hides_enough(const Scene& scene, const std::string& tier) {
  const std::vector<size_t> hidden = hidden_objects(scene);
  if (tier != "extreme") return !hidden.empty();
  return std::ranges::count_if(hidden, [&](size_t i) { return scene[i].height < 120; }) >= 4;
}

}  // namespace

Scene draw_scene(const Layout& layout, Random& random) {
  for (int i = 0; i < kTriesPerScene; ++i) {
    const std::optional<Scene> scene = Arranger(layout, random).arrange();
    if (scene && (!layout.must_hide || hides_enough(*scene, layout.tier))) return *scene;
  }
  throw InputError(
      "no {} scene with {} extra object(s) and {} mm of clearance was found in {} tries",
      layout.tier, layout.extra_objects, layout.clearance, kTriesPerScene);
}

}  // namespace demoforge::shelf
