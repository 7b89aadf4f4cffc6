#include "demoforge/push/plan.h"

#include "demoforge/core/error.h"
#include "demoforge/core/profile.h"
#include "demoforge/core/sha256.h"
#include "demoforge/dataset/pipeline.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/glyph/characters.h"
#include "demoforge/glyph/polygons.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/demonstrate.h"
#include "demoforge/push/glyph_set.h"
#include "demoforge/push/goals.h"
#include "demoforge/push/rules.h"

namespace demoforge::push {
namespace {

using dataset::Slot;

class PushPlan final : public dataset::Plan {
 public:
  PushPlan(Json& pipeline, const dataset::PlanContext& context, const PolicyLoader& load_policy)
      : seed_(dataset::seed_of(pipeline)),
        goals_(goals_of(pipeline["push"])),
        bodies_([this](const std::string& path) { return glyphs_.files.at(path); }) {
    Json& table = pipeline["push"];
    rule_settings_ = rule_settings(table);
    method_ = {.rules = rules_from(table),
               .planner = table["planner"],
               .keep_failures = pipeline["keep"] == "all",
               .noise_px = table["action_noise_px"],
               .image_size = pipeline["output"]["image_size"]};
    require_stable_servo(method_.rules.physics);
    if (method_.planner != "fast" && (method_.noise_px > 0 || table["policy"] != "")) {
      throw InputError(
          "push.planner: only fast can label the states that noise or a policy reaches");
    }
    glyphs_ = load_glyph_set(table, context);
    table["font"] = Json::array();
    for (const auto& font : glyphs_.fonts.items()) table["font"].push_back("sha256:" + font.key());
    for (const GlyphSet::Entry& entry : glyphs_.entries) {
      groups_.push_back({fs::path(entry.body_path).stem(),
                         goals_.size() * table["episodes_per_goal"].get<uint64_t>()});
    }
    if (table["policy"] != "") table["policy"] = open_policy(table["policy"], context, load_policy);
    identity_ =
        sha256(Json{kGeneratorVersion, std::to_string(seed_), rule_settings_, method_.planner,
                    method_.keep_failures, method_.noise_px, method_.image_size, table["policy"]}
                   .dump());
  }

  const std::vector<dataset::Group>& groups() const override { return groups_; }
  const dataset::Assets& assets() const override { return glyphs_.files; }
  std::string asset_builder() const override { return glyph::mesher_version(); }
  Json sources() const override { return {{"font_outlines", glyphs_.fonts}}; }
  Json libraries() const override { return {{"engine", engine_version(method_.rules.engine)}}; }
  std::vector<std::string> notes() const override { return glyphs_.notes; }

  std::string key(Slot slot) const override {
    const GlyphSet::Entry& entry = glyphs_.entries[slot.group];
    return dataset::format_key(
        glyph::character_slug(entry.character), repeat(slot),
        fmt::format("{} {} {} {}", identity_, entry.body_path, goal(slot).name, repeat(slot)));
  }

  std::string describe(Slot slot) const override {
    return fmt::format("{}, goal at {}, episode {}",
                       glyph::describe(glyphs_.entries[slot.group].character), goal(slot).name,
                       repeat(slot));
  }

  std::variant<dataset::Episode, dataset::Rejection> attempt(Slot slot, int number) const override {
    const GlyphSet::Entry& entry = glyphs_.entries[slot.group];
    const auto demonstrator = demonstrators_.get(slot.group, [&] {
      const Stage stage("setup");
      return std::make_shared<Demonstrator>(bodies_.get(entry.body_path), method_);
    });
    // Planner and physics are left out, so that they can be compared on the same starts.
    const uint64_t seed = derive_seed(
        fmt::format("push {} {} {} {} {} {}", seed_, entry.font_sha256,
                    glyph::code_of(entry.character), goal(slot).name, repeat(slot), number));
    return demonstrator->demonstrate(goal(slot).choice, seed,
                                     {{"key", key(slot)},
                                      {"attempt", number},
                                      {"body", entry.body_path},
                                      {"rules", rule_settings_}});
  }

 private:
  const Goal& goal(Slot slot) const { return goals_[slot.index % goals_.size()]; }
  uint64_t repeat(Slot slot) const { return slot.index / goals_.size(); }

  std::string open_policy(const std::string& run, const dataset::PlanContext& context,
                          const PolicyLoader& load_policy) {
    try {
      method_.policy = context.open_network(load_policy, run);
      for (const GlyphSet::Entry& entry : glyphs_.entries) {
        method_.policy->require_character(entry.character);
      }
    } catch (const InputError& error) {
      throw InputError("push.policy: {}", error.what());
    }
    return "sha256:" + method_.policy->weights_sha256();
  }

  uint64_t seed_;
  std::vector<Goal> goals_;
  Json rule_settings_;
  Method method_;
  GlyphSet glyphs_;
  BodyStore bodies_;
  std::vector<dataset::Group> groups_;
  std::string identity_;  // digests the settings that shape every episode
  mutable SharedCache<size_t, Demonstrator> demonstrators_;
};

}  // namespace

std::unique_ptr<dataset::Plan> make_plan(Json& pipeline, const dataset::PlanContext& context,
                                         const PolicyLoader& load_policy) {
  return std::make_unique<PushPlan>(pipeline, context, load_policy);
}

}  // namespace demoforge::push
