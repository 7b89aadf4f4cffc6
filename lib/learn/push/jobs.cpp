#include "demoforge/learn/push/jobs.h"

#include "demoforge/core/error.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/manifest.h"
#include "demoforge/export/comparison.h"
#include "demoforge/learn/push/closed_loop.h"
#include "demoforge/learn/push/sampler.h"
#include "demoforge/learn/trainer.h"

namespace demoforge::learn {
namespace {

using push::Trial;
using push::Trials;

constexpr size_t kCurveTrials = 52;
constexpr int64_t kImageSlice = 32;
constexpr const char* kValidationSeed = "seed=1000";

template <class Item>
std::vector<const Item*> spread_over(const std::vector<Item>& items) {
  std::vector<const Item*> chosen;
  const size_t count = std::min(kCurveTrials, items.size());
  for (size_t i = 0; i < count; ++i) {
    // The offset keeps the picks from all being each glyph's first goal.
    const size_t stride = items.size() / count;
    chosen.push_back(&items[i * items.size() / count + i % stride]);
  }
  return chosen;
}

std::map<std::string, std::vector<Trial>> curve_trials(const Json& curve,
                                                       const Demonstrations& data,
                                                       const Design& design, int workers) {
  std::map<std::string, std::vector<Trial>> trials;
  if (curve["every"] == 0) return trials;
  for (const Demonstration* episode : spread_over(data.episodes)) {
    if (episode->shape)
      trials["train"].push_back({episode->body_path, episode->shape, episode->start});
  }
  std::vector<std::string> overrides;
  if (curve["tasks"] == "validation") overrides = {kValidationSeed};
  const Trials others = choose_trials(settings_from("push-eval", overrides),
                                      design.repertoire(data.setup["rules"], data.bodies), workers);
  for (const Trial* trial : spread_over(others.list)) trials[curve["tasks"]].push_back(*trial);
  return trials;
}

// Replaces the path in the settings with the weights' digest.
void start_from_run(Json& settings, const fs::path& folder, Agent& agent, const Json& setup) {
  Json& init = settings["train"]["init"];
  const fs::path run = folder / init.get<std::string>();
  const std::unique_ptr<Agent> earlier = Agent::load(run, "cpu");
  const Json description = read_run(run);
  const bool same_letters =
      agent.design().uses_outline() || description["setup"]["characters"] == setup["characters"];
  if (description["recipe"]["model"]["kind"] != settings["model"]["kind"] || !same_letters) {
    throw InputError("train.init: {} is of another kind of model, or of other characters",
                     run.string());
  }
  agent.model().load_weights(earlier->model().weights(), run.string());
  init = "sha256:" + earlier->weights_sha256();
}

std::string format_table(const Json& scores) {
  exports::Table table = {"", {{"letter", "solved", "final", "best", "steps"}}};
  const auto add = [&](const std::string& label, const Json& own) {
    table.rows.push_back({label,
                          fmt::format("{} of {}", own["successes"].dump(), own["tasks"].dump()),
                          fmt::format("{:.3f}", own["final_coverage"].get<double>()),
                          fmt::format("{:.3f}", own["best_coverage"].get<double>()),
                          fmt::format("{:.0f}", own["steps"].get<double>())});
  };
  for (const auto& letter : scores["letters"].items()) add(letter.key(), letter.value());
  add("all", scores);
  return table.to_text() +
         fmt::format(
             "95% Wilson interval {:.1f}% to {:.1f}%; success is {} coverage within {} steps\n"
             "tasks: {}, SHA-256 {}\n",
             100 * scores["interval"][0].get<double>(), 100 * scores["interval"][1].get<double>(),
             scores["success_coverage"].dump(), scores["max_steps"].dump(),
             scores["task_set"].get<std::string>(), scores["tasks_sha256"].get<std::string>());
}

}  // namespace

Json train_push(const Recipe& recipe, const std::vector<std::string>& data_folders,
                const fs::path& folder, const Workplace& workplace) {
  Json settings = recipe.settings;
  if (settings["model"]["inputs"] == "outline" && settings["model"]["kind"] != "mixture") {
    throw InputError("{}: model.inputs: only the kind mixture takes outline", recipe.source);
  }
  const int workers = workplace.execution.workers;
  const Demonstrations data = Demonstrations::load(
      data_folders, settings["model"]["inputs"] == "image", workplace.tasks, workplace.execution);
  Agent agent(settings, data.setup, workplace.device);
  if (settings["train"]["init"] != "") start_from_run(settings, recipe.folder, agent, data.setup);
  const Sampler sampler(data, agent.design(), settings["train"]["sampling"] == "episodes", workers);
  const auto trials = curve_trials(settings["curve"], data, agent.design(), workers);
  if (data.image_size > 0 && !data.episodes.front().shape) {
    workplace.note("imported frames are drawn differently from those that eval shows the policy");
  }

  RunWriter run(folder, {{"recipe", settings}, {"data", data.data}, {"setup", data.setup}},
                data.bodies);
  workplace.note(fmt::format("{} episodes, {} parameters; {}", data.episodes.size(),
                             agent.model().parameter_count(), describe_math_libraries()));
  const bool has_large_activations =
      agent.design().shape().sees_images && !agent.design().is_mixture();
  const Lesson lesson = {
      .settings = settings["train"],
      .draw_batch =
          [&](size_t size, Random& random) {
            seed_networks(random.next());  // some losses draw noise
            return sampler.draw(size, random);
          },
      .score =
          [&] {
            Json points;
            for (const auto& [name, some] : trials) {
              const Json summary = summarize_rollouts(
                  some, roll_out(agent, some, settings["curve"]["max_steps"], {workers}));
              points[name + "_success"] =
                  summary["successes"].get<double>() / summary["tasks"].get<double>();
            }
            return points;
          },
      .score_every = settings["curve"]["every"],
      .note = workplace.note,
      // The mixture's operations are too small to gain from being split.
      .math_threads = agent.design().is_mixture() ? 1 : workers,
      .max_slice = has_large_activations && workplace.device == "cpu" ? kImageSlice : INT64_MAX};
  train(agent.model(), lesson, run);
  return summarize_run(run, agent.model());
}

Evaluation evaluate_push(const fs::path& run, const Json& settings, const Workplace& workplace) {
  const std::unique_ptr<Agent> agent = Agent::load(run, workplace.device);
  const Json setup = read_run(run)["setup"];
  dataset::Assets bodies;
  for (const std::string path : setup["bodies"]) {
    bodies[path] = StoredFile(run, path).read_text(dataset::kMaxAssetBytes);
  }
  const Trials trials = choose_trials(settings, agent->design().repertoire(setup["rules"], bodies),
                                      workplace.execution.workers);
  if (settings["max_steps"] < setup["p95_steps"]) {
    workplace.note(
        fmt::format("warning: max_steps is below {}, the 95th percentile of the data's lengths",
                    setup["p95_steps"].dump()));
  }

  if (trials.origin == "fixed") {
    workplace.note(
        "the fixed tasks are letters of Liberation Sans Bold, with the goal at the centre; "
        "--set tasks=RELEASE takes a release's starts");
  }
  const push::Scorer scorer(trials, settings, setup["rules"], "sha256:" + agent->weights_sha256());
  Json report =
      scorer.conclude(roll_out(*agent, trials.list, settings["max_steps"], workplace.execution),
                      workplace.execution);
  report["weights_sha256"] = agent->weights_sha256();
  return {report, format_table(report)};
}

}  // namespace demoforge::learn
