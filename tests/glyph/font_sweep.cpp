// Builds a body for every Nth character of each font, compares it with FreeType's raster, and
// generates episodes on a sample. Prints a row of the table in docs/push.md for each.
//
//   font-sweep N FONT...      FONT is an installed file's name, with #face= or #instance=

#include <cstdio>

#include "demoforge/core/parallel.h"
#include "demoforge/core/profile.h"
#include "demoforge/core/sha256.h"
#include "demoforge/dataset/generate.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/glyph/build_body.h"
#include "demoforge/glyph/characters.h"
#include "demoforge/glyph/font_lock.h"
#include "demoforge/tasks/registry.h"
#include "raster_oracle.h"

namespace demoforge::test {
namespace {

constexpr size_t kMostGenerated = 100;

struct Outcome {
  char32_t character;
  std::string body_sha256;  // empty without a body
  std::string refusal;
  std::string fault;
  double seconds;
};

Outcome try_character(const glyph::Font& font, const RasterOracle& oracle, char32_t character) {
  Outcome outcome{character};
  std::optional<glyph::Body> body;
  const Stopwatch stopwatch;
  try {
    body = glyph::build_body(font.contours(character), glyph::kDefaultMass);
    outcome.seconds = stopwatch.seconds();
    if (body) {
      body->character = character;
      body->font_outlines_sha256 = sha256("");
      const std::string text = glyph::format_body_file(*body);
      glyph::parse_body_file(text, "its file");
      outcome.body_sha256 = sha256(text);
    }
    outcome.fault = oracle.find_difference(character, body ? &*body : nullptr).value_or("");
  } catch (const InputError& error) {
    outcome.refusal = error.what();
  } catch (const DataError& error) {
    outcome.fault = error.what();
  }
  return outcome;
}

std::vector<Outcome> try_characters(const glyph::FontLocation& location, size_t stride) {
  const std::vector<char32_t> all = glyph::Font(location).characters();
  std::vector<Outcome> outcomes((all.size() + stride - 1) / stride);
  const int workers = default_workers();
  parallel_for(workers, workers, [&](size_t worker) {
    const glyph::Font font(location);
    const RasterOracle oracle(location);
    for (size_t i = worker; i < outcomes.size(); i += workers) {
      outcomes[i] = try_character(font, oracle, all[i * stride]);
    }
  });
  return outcomes;
}

// An episode for each of a few characters, with the goal anywhere. Returns the manifest.
Json generate_sample(const glyph::FontLocation& location, const std::vector<char32_t>& usable) {
  std::vector<char32_t> sample;
  const size_t count = std::min(kMostGenerated, (usable.size() + 9) / 10);
  for (size_t i = 0; i < count; ++i) sample.push_back(usable[i * usable.size() / count]);
  const Json settings = {{"task", "push"},
                         {"allow_gaps", true},
                         {"push",
                          {{"font", location.to_string()},
                           {"glyphs", glyph::format_characters(sample)},
                           {"goal_position", "anywhere"},
                           {"goal_rotation", "random"},
                           {"goal_angles", 1},
                           {"episodes_per_goal", 1}}}};
  const TemporaryFolder folder;
  const dataset::Generator generator(
      dataset::Pipeline::resolve(settings, {}, all_tasks(), "the sample", {}), {}, {});
  return dataset::generate(generator, folder.path(), {default_workers()}).manifest;
}

// Returns the number of faults.
size_t sweep(const std::string& name, size_t stride) {
  glyph::FontLocation location = glyph::FontLocation::parse(name);
  const std::vector<fs::path> files = glyph::installed_fonts_named(location.file);
  if (files.empty()) throw InputError("{}: not installed", name);
  location.file = files.front();

  const std::vector<Outcome> outcomes = try_characters(location, stride);
  std::vector<char32_t> usable;
  Sha256 bodies;
  size_t refused = 0;
  size_t faults = 0;
  double slowest_seconds = 0;
  for (const auto& [character, body_sha256, refusal, fault, seconds] : outcomes) {
    if (!body_sha256.empty()) usable.push_back(character);
    bodies.add(body_sha256);
    refused += refusal.empty() ? 0 : 1;
    faults += fault.empty() ? 0 : 1;
    slowest_seconds = std::max(slowest_seconds, seconds);
    if (refusal.empty() && fault.empty()) continue;
    fmt::print(stderr, "{} {}: {}{}\n", name, glyph::code_of(character), refusal, fault);
  }

  const Json manifest = generate_sample(location, usable);
  for (const Json& gap : manifest["gaps"]) fmt::print(stderr, "{}: {}\n", name, gap.dump());
  const Json& totals = manifest["totals"];
  fmt::print("| {} | {} | {} | {} | {} | {:.0f} | {} of {} in {} | {:.8} |\n", name, usable.size(),
             outcomes.size() - usable.size() - refused, refused, faults, 1000 * slowest_seconds,
             totals["episodes"].dump(), totals["episodes"].get<size_t>() + manifest["gaps"].size(),
             totals["attempts"].dump(), bodies.hex());
  std::fflush(stdout);
  return faults;
}

}  // namespace
}  // namespace demoforge::test

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 2) throw std::invalid_argument("expected N FONT...");
  std::puts("| font | bodies | blank | refused | wrong | slowest, ms | episodes | digest |");
  size_t faults = 0;
  for (size_t i = 1; i < arguments.size(); ++i) {
    faults += demoforge::test::sweep(arguments[i], std::max(std::stoul(arguments[0]), 1UL));
  }
  return faults == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
