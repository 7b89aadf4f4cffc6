// Searches for the fast planner's constants with an evolution strategy, starting from those in
// lib/push/fast/tuning.h. Prints them, in the order of their declaration, after each generation.
//
//   tune-planner GENERATIONS FONT_FILE...

#include <fmt/ranges.h>

#include <bit>
#include <numeric>

#include "demoforge/core/parallel.h"
#include "demoforge/glyph/build_body.h"
#include "demoforge/push/fast/planner.h"
#include "demoforge/push/rules.h"

namespace demoforge::push {
namespace {

constexpr size_t kPairs = 8;
constexpr size_t kGlyphsPerGeneration = 24;
constexpr int kEpisodesPerGlyph = 5;
constexpr int kStepLimit = 300;
constexpr double kSpread = 0.14;  // of each constant's logarithm
constexpr double kLearningRate = 0.3;

using Values = std::array<double, sizeof(Tuning) / sizeof(double)>;

Tuning within_bounds(const Values& values) {
  auto tuning = std::bit_cast<Tuning>(values);
  tuning.outline_share = std::min(tuning.outline_share, 0.95);
  tuning.hold_share = std::min(tuning.hold_share, 0.97);
  tuning.route_gap_share = std::min(tuning.route_gap_share, 0.7);
  tuning.push_within_px = std::min(tuning.push_within_px, 16.5);
  tuning.contact_spacing_px = std::max(tuning.contact_spacing_px, 11.0);  // closer is too slow
  return tuning;
}

double mean_steps(const std::vector<Shape>& shapes, const Rules& rules, const Tuning& tuning,
                  uint64_t seed) {
  Random random(seed);
  double total = 0;
  for (size_t i = 0; i < kGlyphsPerGeneration; ++i) {
    const Shape& shape = shapes[random.next() % shapes.size()];
    const FastPlanner planner(shape, rules, tuning);
    for (int episode = 0; episode < kEpisodesPerGlyph; ++episode) {
      const Start start = sample_start(shape, rules, {.anywhere = episode % 2 == 1}, random);
      const auto world = make_world(shape.body, rules, start.state());
      for (int step = 0; step < kStepLimit; ++step, ++total) {
        if (shape.coverage(world->state().glyph, start.goal) >= rules.success_coverage) break;
        world->step(planner.act(world->state(), start.goal));
      }
    }
  }
  return total / (kGlyphsPerGeneration * kEpisodesPerGlyph);
}

void tune(const std::vector<Shape>& shapes, int generations) {
  const Rules rules = default_rules();
  Random random(derive_seed("planner tuning"));
  auto centre = std::bit_cast<Values>(Tuning{});
  for (int generation = 0; generation < generations; ++generation) {
    std::array<Values, kPairs> signs{};
    std::array<uint64_t, kPairs> seeds{};
    for (size_t pair = 0; pair < kPairs; ++pair) {
      seeds[pair] = random.next();
      for (double& sign : signs[pair]) sign = random.next() % 2 == 0 ? 1 : -1;
    }
    std::array<double, 2 * kPairs> steps{};
    parallel_for(steps.size(), default_workers(), [&](size_t trial) {
      Values values = centre;
      for (size_t i = 0; i < values.size(); ++i) {
        values[i] *= std::exp(signs[trial / 2][i] * (trial % 2 == 0 ? kSpread : -kSpread));
      }
      steps[trial] = mean_steps(shapes, rules, within_bounds(values), seeds[trial / 2]);
    });
    for (size_t pair = 0; pair < kPairs; ++pair) {
      const double gain = std::clamp((steps[2 * pair + 1] - steps[2 * pair]) / 6, -1.0, 1.0);
      for (size_t i = 0; i < centre.size(); ++i) {
        centre[i] *= std::exp(kLearningRate * kSpread * signs[pair][i] * gain / 3);
      }
    }
    centre = std::bit_cast<Values>(within_bounds(centre));
    fmt::print("{:.1f} steps: {:.3g}\n", std::reduce(steps.begin(), steps.end()) / steps.size(),
               fmt::join(centre, " "));
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace demoforge::push

int main(int argc, char** argv) try {
  using namespace demoforge;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 2) throw std::invalid_argument("expected GENERATIONS FONT_FILE...");
  std::vector<push::Shape> shapes;
  for (size_t i = 1; i < arguments.size(); ++i) {
    const glyph::Font font(glyph::FontLocation::parse(arguments[i]));
    for (char32_t letter = 'A'; letter <= 'z'; letter = letter == 'Z' ? 'a' : letter + 1) {
      shapes.emplace_back(glyph::build_body(font, letter));
    }
  }
  push::tune(shapes, std::stoi(arguments[0]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
