#include "demoforge/push/trials.h"

#include "demoforge/core/error.h"
#include "demoforge/core/resources.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/release.h"
#include "demoforge/glyph/characters.h"
#include "demoforge/glyph/font_lock.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/checks.h"
#include "demoforge/push/record.h"
#include "demoforge/push/rules.h"
#include "demoforge/push/task.h"

namespace demoforge::push {
namespace {

constexpr const char* kFixedTasks = "manifests/push-test-tasks.json";
constexpr size_t kMaxTrials = 100'000;

Json to_json(const Trial& trial) {
  return {{"letter", encode_utf8({&trial.shape->body.character, 1})},
          {"reset_options", format_start(trial.start)}};
}

std::string format_trials(const std::vector<Trial>& list) {
  std::vector<std::string> lines;
  for (const Trial& trial : list) lines.push_back(to_json(trial).dump());
  return fmt::format("{{\"font_outlines_sha256\": \"{}\", \"tasks\": [\n{}\n]}}\n",
                     list.front().shape->body.font_outlines_sha256, join(lines, ",\n"));
}

class Chooser {
 public:
  Chooser(const Json& settings, const Repertoire& repertoire, int workers)
      : settings_(settings), repertoire_(repertoire), workers_(workers) {
    if (settings["glyphs"] != "")
      ranges_ = glyph::parse_characters(settings["glyphs"].get<std::string>());
  }

  Trials choose() const {
    if (settings_["tasks"] != "") {
      const std::string path = settings_["tasks"];
      if (wants_fresh()) throw InputError("tasks: cannot go with seed or the goal's settings");
      if (fs::is_directory(path)) return take_from(dataset::Release(path, {make_task()}));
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
    return !repertoire_.characters || repertoire_.bodies.empty() ||
           std::ranges::any_of(parse_shapes(repertoire_.bodies), [&](const auto& shape) {
             const glyph::Body& body = shape.second->body;
             return body.font_outlines_sha256 == font && is_letter(body.character);
           });
  }

  bool is_wanted(char32_t character) const {
    if (ranges_.empty()) return repertoire_.knows(character);
    return std::ranges::any_of(ranges_,
                               [&](const auto& range) { return range.contains(character); });
  }

  dataset::Assets build_bodies(const std::string& font, const std::string& glyphs) const {
    const Json table = {
        {"font", font}, {"glyphs", glyphs}, {"physics", repertoire_.rules["physics"]}};
    return load_glyph_set(table, {.workers = workers_}).files;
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
    for (const auto& [path, shape] : parse_shapes(trials.bodies)) {
      if (shape->body.font_outlines_sha256 != digest) {
        throw InputError("font: its outlines are not those that {} is for", source);
      }
      by_character[shape->body.character] = {path, shape};
    }
    for (const Json& task : file["tasks"]) {
      const auto found = by_character.find(character_of(task));
      if (found == by_character.end()) continue;
      trials.list.emplace_back(found->second).start = parse_start(task["reset_options"]);
    }
    return trials;
  }

  // The start of each episode, on its own body.
  Trials take_from(const dataset::Release& release) const {
    if (settings_["font"] != "") throw InputError("font: a release's tasks have their own bodies");
    Trials trials{.origin = "release"};
    const dataset::Assets bodies = release.assets();
    const Shapes shapes = parse_shapes(bodies);
    for (const dataset::Row& row : release.rows()) {
      const dataset::Episode episode = release.read(row, kImagesName);
      const Record record(episode);
      if (!ranges_.empty() && !is_wanted(record.character)) continue;
      repertoire_.require(record.character);
      require_safe(record);
      if (const auto change = describe_other_world(repertoire_.rules, record.metadata["rules"])) {
        throw InputError("tasks: {} is of another world than the policy: {}", row.key, *change);
      }
      const auto shape = shapes.find(record.metadata.value("body", ""));
      if (shape == shapes.end()) throw InputError("tasks: {} has no body", row.key);
      if (trials.list.size() == kMaxTrials) throw InputError("asks for over {} tasks", kMaxTrials);
      trials.list.push_back({shape->first, shape->second, record.start});
      trials.bodies.insert(*bodies.find(shape->first));
    }
    if (trials.list.empty()) throw InputError("tasks: the release holds none of these glyphs");
    return trials;
  }

  // A policy that knows letters by name is tried on the bodies that it trained on.
  dataset::Assets bodies_to_draw_for() const {
    const std::string font = settings_["font"];
    const bool own = font.empty() && !repertoire_.bodies.empty() && repertoire_.characters;
    if (own) {
      for (const glyph::CharacterRange& range : ranges_) {
        if (range.named_alone) repertoire_.require(range.first);
      }
      return repertoire_.bodies;
    }
    const std::optional<std::u32string>& known = repertoire_.characters;
    std::string glyphs = settings_["glyphs"];
    if (glyphs.empty())
      glyphs = known ? glyph::format_characters({known->begin(), known->end()}) : "A-Za-z";
    return build_bodies(font.empty() ? glyph::kDefaultFont : font, glyphs);
  }

  Trials draw() const {
    const uint64_t seed = settings_.value("seed", uint64_t{0});
    const std::vector<double> angles = settings_["goal_angles"];
    const Rules rules = rules_from(repertoire_.rules);
    Trials trials{.bodies = bodies_to_draw_for(), .origin = fmt::format("seed {}", seed)};
    for (const auto& [path, shape] : parse_shapes(trials.bodies)) {
      const glyph::Body& body = shape->body;
      if (!is_wanted(body.character)) {
        trials.bodies.erase(path);
        continue;
      }
      for (size_t i = 0; i < settings_["tasks_per_glyph"]; ++i) {
        if (trials.list.size() == kMaxTrials)
          throw InputError("asks for over {} tasks", kMaxTrials);
        GoalChoice goal = {.anywhere = settings_["goal_position"] == "anywhere"};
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
  const Repertoire& repertoire_;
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

void Repertoire::require(char32_t character) const {
  if (knows(character)) return;
  throw InputError(
      "the policy never saw {}; only one that sees outlines, like push-any, can push new glyphs",
      glyph::describe(character));
}

Trials choose_trials(const Json& settings, const Repertoire& repertoire, int workers) {
  Trials trials = Chooser(settings, repertoire, workers).choose();
  if (settings["save_tasks"] != "") trials.save(settings["save_tasks"].get<std::string>());
  return trials;
}

}  // namespace demoforge::push
