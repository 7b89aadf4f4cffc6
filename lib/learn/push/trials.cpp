#include "demoforge/learn/push/trials.h"

#include "demoforge/core/error.h"
#include "demoforge/core/resources.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/glyph/characters.h"
#include "demoforge/glyph/font_lock.h"
#include "demoforge/push/record.h"
#include "demoforge/push/rules.h"

namespace demoforge::learn {
namespace {

constexpr const char* kFixedTasks = "manifests/push-test-tasks.json";
constexpr size_t kMaxTrials = 100'000;

using Shapes = std::map<std::string, std::shared_ptr<const push::Shape>>;

Shapes parse_bodies(const dataset::Assets& bodies) {
  Shapes shapes;
  for (const auto& [path, text] : bodies) {
    shapes[path] = std::make_shared<push::Shape>(glyph::parse_body_file(text, path));
  }
  return shapes;
}

Json to_json(const Trial& trial) {
  return {{"letter", encode_utf8({&trial.shape->body.character, 1})},
          {"reset_options", push::format_start(trial.start)}};
}

std::string format_trials(const std::vector<Trial>& list) {
  std::vector<std::string> lines;
  for (const Trial& trial : list) lines.push_back(to_json(trial).dump());
  return fmt::format("{{\"font_outlines_sha256\": \"{}\", \"tasks\": [\n{}\n]}}\n",
                     list.front().shape->body.font_outlines_sha256, join(lines, ",\n"));
}

class Chooser {
 public:
  Chooser(const Json& settings, const Design& design, const Json& setup,
          const dataset::Assets& bodies, int workers)
      : settings_(settings), design_(design), setup_(setup), bodies_(bodies), workers_(workers) {
    if (settings["glyphs"] != "")
      ranges_ = glyph::parse_characters(settings["glyphs"].get<std::string>());
  }

  Trials choose() const {
    if (settings_["tasks"] != "") {
      const std::string path = settings_["tasks"];
      if (wants_fresh()) throw InputError("tasks: cannot go with seed or the goal's settings");
      return read(read_input_file(path, 64 * kMiB), path, "file");
    }
    if (wants_fresh() || settings_["font"] != "" || !fixed_tasks_fit()) return draw();
    return read(resource(kFixedTasks), kFixedTasks, "fixed");
  }

 private:
  bool wants_fresh() const {
    return settings_.contains("seed") || settings_["goal_position"] != "centre" ||
           !settings_["goal_angles"].empty() || settings_["tasks_per_glyph"] != 10;
  }

  bool fixed_tasks_fit() const {
    const auto is_letter = [](char32_t c) {
      return c < 0x80 && std::isalpha(static_cast<int>(c)) != 0;
    };
    for (const glyph::CharacterRange& range : ranges_) {
      if (!is_letter(range.first) || !is_letter(range.last)) return false;
    }
    const std::string font = glyph::FontCatalog({}).find(glyph::kDefaultFont)->outlines_sha256;
    return design_.uses_outline() || bodies_.empty() ||
           std::ranges::any_of(parse_bodies(bodies_), [&](const auto& shape) {
             const glyph::Body& body = shape.second->body;
             return body.font_outlines_sha256 == font && is_letter(body.character);
           });
  }

  bool is_wanted(char32_t character) const {
    if (ranges_.empty()) return design_.knows(character);
    return std::ranges::any_of(ranges_,
                               [&](const auto& range) { return range.contains(character); });
  }

  dataset::Assets build_bodies(const std::string& font, const std::string& glyphs) const {
    const Json table = {
        {"font", font}, {"glyphs", glyphs}, {"physics", setup_["rules"]["physics"]}};
    return push::load_glyph_set(table, {.workers = workers_}).files;
  }

  Trials read(std::string_view text, const std::string& source, const char* origin) const {
    Json file;
    try {
      file = parse_json(text, source);
      Schema(Schema::load("push-tasks")).require(file, source);
    } catch (const DataError& error) {
      throw InputError("{}", error.what());
    }
    const auto character_of = [](const Json& task) {
      return decode_utf8(task["letter"].get<std::string>()).front();
    };
    std::string glyphs;
    for (const Json& task : file["tasks"]) {
      if (is_wanted(character_of(task))) glyphs += glyph::code_of(character_of(task)) + " ";
    }
    if (glyphs.empty()) throw InputError("{}: holds no task for these glyphs", source);
    const std::string digest = file["font_outlines_sha256"];
    Trials trials{
        .bodies = build_bodies(
            settings_["font"] != "" ? settings_["font"].get<std::string>() : "sha256:" + digest,
            glyphs),
        .origin = origin};
    std::map<char32_t, Trial> by_character;
    for (const auto& [path, shape] : parse_bodies(trials.bodies)) {
      if (shape->body.font_outlines_sha256 != digest) {
        throw InputError("font: its outlines are not those that {} is for", source);
      }
      by_character[shape->body.character] = {path, shape};
    }
    for (const Json& task : file["tasks"]) {
      const auto found = by_character.find(character_of(task));
      if (found == by_character.end()) continue;
      trials.list.emplace_back(found->second).start = push::parse_start(task["reset_options"]);
    }
    return trials;
  }

  // A policy that knows letters by name is tried on the bodies that it trained on.
  dataset::Assets bodies_to_draw_for() const {
    const std::string font = settings_["font"];
    const bool own = font.empty() && !bodies_.empty() && !design_.uses_outline();
    if (own) {
      for (const glyph::CharacterRange& range : ranges_) {
        if (range.named_alone) design_.letter_of(range.first);
      }
      return bodies_;
    }
    const std::u32string known = decode_utf8(setup_["characters"].get<std::string>());
    std::string glyphs = settings_["glyphs"];
    if (glyphs.empty()) {
      glyphs = design_.uses_outline() ? "A-Za-z"
                                      : glyph::format_characters({known.begin(), known.end()});
    }
    return build_bodies(font.empty() ? glyph::kDefaultFont : font, glyphs);
  }

  Trials draw() const {
    const uint64_t seed = settings_.value("seed", uint64_t{0});
    const std::vector<double> angles = settings_["goal_angles"];
    const push::Rules rules = push::rules_from(setup_["rules"]);
    Trials trials{.bodies = bodies_to_draw_for(), .origin = fmt::format("seed {}", seed)};
    for (const auto& [path, shape] : parse_bodies(trials.bodies)) {
      const glyph::Body& body = shape->body;
      if (!is_wanted(body.character)) {
        trials.bodies.erase(path);
        continue;
      }
      for (size_t i = 0; i < settings_["tasks_per_glyph"]; ++i) {
        if (trials.list.size() == kMaxTrials)
          throw InputError("asks for over {} tasks", kMaxTrials);
        push::GoalChoice goal = {.anywhere = settings_["goal_position"] == "anywhere"};
        if (!angles.empty()) goal.degrees = angles[i % angles.size()];
        Random random(derive_seed(fmt::format("trial {} {} {} {}", seed, body.font_outlines_sha256,
                                              glyph::code_of(body.character), i)));
        trials.list.push_back({path, shape, sample_start(*shape, rules, goal, random)});
      }
    }
    if (trials.list.empty()) throw InputError("glyphs: the policy knows none of them");
    return trials;
  }

  const Json& settings_;
  const Design& design_;
  const Json& setup_;
  const dataset::Assets& bodies_;
  int workers_;
  std::vector<glyph::CharacterRange> ranges_;
};

}  // namespace

uint64_t Trial::seed() const {
  return derive_seed(to_json(*this).dump());
}

void Trials::save(const fs::path& path) const {
  for (const Trial& trial : list) {
    if (trial.shape->body.font_outlines_sha256 != list.front().shape->body.font_outlines_sha256) {
      throw InputError("save_tasks: a file holds the tasks of one font; choose it with font");
    }
  }
  write_file(path, format_trials(list));
}

std::string Trials::sha256() const {
  return demoforge::sha256(format_trials(list));
}

Trials choose_trials(const Json& settings, const Design& design, const Json& setup,
                     const dataset::Assets& bodies, int workers) {
  return Chooser(settings, design, setup, bodies, workers).choose();
}

}  // namespace demoforge::learn
