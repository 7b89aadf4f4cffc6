#include "demoforge/push/replayer.h"

#include "demoforge/core/error.h"
#include "demoforge/core/text.h"
#include "demoforge/glyph/build_body.h"
#include "demoforge/glyph/font_lock.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/checks.h"
#include "demoforge/push/planner.h"

namespace demoforge::push {
namespace {

using dataset::Replay;

constexpr std::array kMeshChecks = {"state", "reward", "penetration"};

void skip_mesh_checks(Replay& replay, const std::string& reason) {
  for (const char* check : kMeshChecks) replay.skipped.push_back({check, reason});
}

// Whether a pipeline, which is not trusted to have any key, would give such an episode.
bool follows(const Json& pipeline, const Record& record, const glyph::Body& body) {
  const Json table = pipeline.value("push", Json());
  const Json output = pipeline.value("output", Json());
  if (!table.is_object() || !output.is_object()) return false;
  for (const auto& rule : record.metadata["rules"].items()) {
    if (table.value(rule.key(), Json()) != rule.value()) return false;
  }
  const Json fonts = table.value("font", Json());
  return output.value("image_size", Json()) == record.image_size &&
         std::find(fonts.begin(), fonts.end(), "sha256:" + body.font_outlines_sha256) !=
             fonts.end();
}

std::map<std::string, double> compare_on(const std::string& engine, const Record& record,
                                         const Shape& shape) {
  Rules rules = record.rules;
  rules.engine = engine;
  Environment open_loop(shape, rules, record.start);
  bool reached = false;
  for (const Action action : record.actions) {
    open_loop.step(action);
    reached = reached || open_loop.terminated();
  }
  const Pose ended = record.next_observations.back().glyph();

  const auto planner = make_planner("fast", shape, rules);
  const Controller controller = planner->controller(record.start.goal, 0);
  Environment closed_loop(shape, rules, record.start);
  while (!closed_loop.done()) {
    const std::optional<Action> action = controller(closed_loop.state());
    if (!action) break;
    closed_loop.step(*action);
  }
  const double turn = portable::angle_difference(open_loop.state().glyph.angle, ended.angle);
  return {{"open_loop_drift_px", length(open_loop.state().glyph.position - ended.position)},
          {"open_loop_drift_degrees", std::abs(turn) * 180 / portable::kPi},
          {"open_loop_coverage", open_loop.coverage()},
          {"open_loop_success", reached ? 1 : 0},
          {"closed_loop_success", closed_loop.terminated() ? 1 : 0},
          {"closed_loop_steps", closed_loop.steps()}};
}

class PushReplayer final : public dataset::Replayer {
 public:
  explicit PushReplayer(dataset::ReplayContext context)
      : context_(std::move(context)), bodies_(context_.read_asset) {
    const std::string& engine = context_.other_engine;
    if (!engine.empty() && engine != "chipmunk" && engine != "box2d") {
      throw InputError("--engine {}: expected chipmunk or box2d", shorten(engine));
    }
    if (!context_.font.empty()) {
      font_.emplace(glyph::FontCatalog({glyph::kFontLockName}).open(context_.font, {}));
    }
    may_hold_imports_ = std::ranges::any_of(context_.pipelines,
                                            [](const Json& pipeline) { return pipeline.empty(); });
  }

  Replay replay(const dataset::Episode& episode) const override {
    const Record record(episode);
    Replay replay;
    if (!check_arrays(record, replay.failed)) return replay;
    replay.measures = {{"longest_idle_run", longest_idle_run(record)},
                       {"largest_action_jump_px", largest_action_jump_px(record)}};
    const auto shape = record.metadata.contains("imported") ? replay_imported(record, replay)
                                                            : replay_own(record, replay);
    if (shape && !context_.other_engine.empty()) {
      replay.on_other_engine = compare_on(context_.other_engine, record, *shape);
    }
    return replay;
  }

 private:
  std::shared_ptr<const Shape> replay_own(const Record& record, Replay& replay) const {
    std::shared_ptr<const Shape> shape;
    try {
      shape = bodies_.get(record.metadata["body"]);
    } catch (const DataError& error) {
      replay.failed.push_back({"body", error.what()});
      return nullptr;
    }
    const glyph::Body& body = shape->body;
    if (body.character != record.character || body.mass != record.rules.physics.glyph_mass) {
      replay.failed.push_back({"body", "not of the episode's letter and mass"});
    }
    if (std::ranges::none_of(context_.pipelines, [&](const Json& pipeline) {
          return follows(pipeline, record, body);
        })) {
      replay.failed.push_back({"rules", "its physics, font or frame size is not the pipeline's"});
    }
    const Motion motion = replay_motion(record, *shape);
    for (const dataset::Finding& finding : motion.failed) report(replay.failed, finding);
    replay.max_state_error = motion.max_state_error;
    if (record.images.empty()) {
      replay.skipped.push_back({"frames", "the episode stores none"});
    } else {
      check_frames(record, body, replay.failed);
    }
    return shape;
  }

  // Its mesh is not stored, so once the glyph is touched a difference proves nothing.
  std::shared_ptr<const Shape> replay_imported(const Record& record, Replay& replay) const {
    if (!may_hold_imports_) replay.failed.push_back({"body", "the episode names no body"});
    replay.skipped.push_back({"frames", "another tool drew them"});
    std::shared_ptr<const Shape> shape;
    try {
      if (!font_) throw InputError("the release stores no mesh; give its font with --font");
      shape = font_shapes_.get({record.character, record.rules.physics.glyph_mass}, [&] {
        const std::lock_guard lock(font_mutex_);
        return std::make_shared<Shape>(
            glyph::build_body(*font_, record.character, record.rules.physics.glyph_mass));
      });
    } catch (const InputError& error) {
      skip_mesh_checks(replay, error.what());
      return nullptr;
    }
    const Motion motion = replay_motion(record, *shape);
    const auto state = std::ranges::find(motion.failed, "state", &dataset::Finding::check);
    if (state != motion.failed.end() && state->step < motion.first_contact_step) {
      report(replay.failed, *state);
    } else if (motion.failed.empty()) {
      replay.max_state_error = motion.max_state_error;
    } else {
      skip_mesh_checks(replay, "our mesh of the glyph moves differently, and theirs is not stored");
    }
    return shape;
  }

  dataset::ReplayContext context_;
  BodyStore bodies_;
  bool may_hold_imports_;  // some origin has no pipeline
  std::optional<glyph::Font> font_;
  mutable std::mutex font_mutex_;
  mutable SharedCache<std::pair<char32_t, double>, Shape> font_shapes_;
};

}  // namespace

std::unique_ptr<dataset::Replayer> make_replayer(dataset::ReplayContext context) {
  return std::make_unique<PushReplayer>(std::move(context));
}

}  // namespace demoforge::push
