#include <fmt/format.h>

#include "demoforge/core/intervals.h"
#include "demoforge/core/parallel.h"
#include "demoforge/export/comparison.h"
#include "demoforge/learn/shelf/jobs.h"
#include "demoforge/learn/shelf/planners.h"
#include "demoforge/shelf/exploration.h"
#include "demoforge/shelf/layout.h"
#include "demoforge/shelf/metrics.h"

namespace demoforge::learn {
namespace {

using namespace shelf;

// One method on one scene.
struct Outcome {
  std::map<std::string, double> measures;
  std::vector<double> iou_by_action;
};

Outcome explore(const Mind& mind, const std::string& method, int last_views, Exploration world,
                Random random) {
  const ShelfPlanner plan = make_shelf_planner(method, mind);
  Belief belief(mind.grid);
  Outcome outcome;
  std::map<std::string, double>& measures = outcome.measures;
  std::map<std::string, std::vector<double>> by_step;
  for (;;) {
    const Stopwatch updating;
    const Sight sight(world.image(), camera_at(world.camera()), mind.grid);
    belief.note(sight);
    Belief::update(mind.believer, std::array{&belief});
    by_step["update_ms"].push_back(1000 * updating.seconds());
    const Voxels truth = classes_of(world.scene(), mind.grid);
    outcome.iou_by_action.push_back(occupancy_iou(belief.occupied(), truth));
    if (world.done()) {
      measures["semantic_miou"] = semantic_miou(belief.classes(), truth);
      break;
    }

    const Stopwatch planning;
    const bool may_push = world.visited().count() >= 2 && world.spent() + 2 + last_views <= kBudget;
    const Choice choice = plan({belief, sight, world.camera(), world.visited(), may_push,
                                Random(random).next() + world.spent()});
    by_step["planning_ms"].push_back(1000 * planning.seconds());
    by_step["view_gain"].push_back(choice.view_gain);
    by_step["push_gain"].push_back(choice.push_gain);
    measures["pushes"] += choice.push ? 1 : 0;
    if (choice.push) {
      outcome.iou_by_action.push_back(outcome.iou_by_action.back());
      world.push(*choice.push);
      belief.note_push(*choice.push, world.travel());
    } else {
      world.view(choice.camera);
    }
  }
  for (const auto& [name, values] : by_step) measures[name] = mean_of(values);
  measures.insert({{"iou", outcome.iou_by_action.back()},
                   {"hidden", world.hidden()},
                   {"found", world.found()},
                   {"displacement_mm", world.displacement()}});
  return outcome;
}

using Outcomes = std::map<std::string, std::vector<Outcome>>;  // by method, then by scene

Outcomes play_suite(const Mind& mind, const std::string& suite, const Json& settings,
                    const Execution& execution) {
  const bool is_tier = suite != "shifted" && suite != "unseen";
  const Layout layout = {
      .tier = is_tier ? suite : "extreme", .objects = is_tier ? "known" : suite, .must_hide = true};
  const size_t scenes = settings["scenes"];
  Outcomes outcomes;
  for (const std::string method : settings["methods"]) outcomes[method].resize(scenes);
  outcomes["dive"].resize(scenes);
  Progress progress(suite, scenes, execution.show_progress);
  parallel_for(scenes, execution.workers, [&](size_t i) {
    Random random(
        derive_seed(fmt::format("shelf trial {} {} {}", settings["seed"].dump(), suite, i)));
    Scene scene = draw_scene(layout, random);
    const Exploration start(std::move(scene), mind.image_size, random.next());
    for (auto& [method, all] : outcomes)
      all[i] = explore(mind, method, settings["last_views"], start, random);
    progress.advance();
  });
  return outcomes;
}

std::vector<double> values_of(const std::vector<Outcome>& outcomes, const std::string& measure) {
  std::vector<double> values;
  for (const Outcome& outcome : outcomes) values.push_back(outcome.measures.at(measure));
  return values;
}

Json summarize(const std::vector<Outcome>& own, const std::vector<Outcome>& dive) {
  Json summary;
  for (const auto& measure : own.front().measures) {
    summary[measure.first] = mean_of(values_of(own, measure.first));
  }
  summary["found_share"] = summary["found"].get<double>() / summary["hidden"].get<double>();
  for (int action = 0; action < kBudget; ++action) {
    std::vector<double> values;
    for (const Outcome& outcome : own) values.push_back(outcome.iou_by_action.at(action));
    summary["iou_by_action"].push_back(mean_of(values));
  }
  for (const char* measure : {"iou", "semantic_miou", "found"}) {
    std::vector<double> leads = values_of(dive, measure);
    std::ranges::transform(leads, values_of(own, measure), leads.begin(), std::minus());
    summary["dive_lead"][measure] = {{"mean", mean_of(leads)},
                                     {"interval", bootstrap_interval(leads)}};
  }
  return summary;
}

void add_suite(exports::Comparison& comparison, const std::string& suite, const Json& methods) {
  exports::Table table = {suite,
                          {{"method", "IoU", "DiVE's lead (95%)", "semantic mIoU", "hidden found",
                            "pushes", "planning ms", "update ms"}}};
  exports::Chart chart = {suite + ": occupancy IoU by actions spent"};
  for (const auto& item : methods.items()) {
    const Json& scores = item.value();
    const auto number = [&](const char* pointer, int digits, double scale = 1) {
      return fmt::format("{:.{}f}", scale * scores[Json::json_pointer(pointer)].get<double>(),
                         digits);
    };
    const std::string lead =
        fmt::format("{} ({} to {})", number("/dive_lead/iou/mean", 3),
                    number("/dive_lead/iou/interval/0", 3), number("/dive_lead/iou/interval/1", 3));
    table.rows.push_back({item.key(), number("/iou", 3), item.key() == "dive" ? "" : lead,
                          number("/semantic_miou", 3), number("/found_share", 0, 100) + "%",
                          number("/pushes", 1), number("/planning_ms", 2),
                          number("/update_ms", 2)});
    for (int action = 0; action < kBudget; ++action) {
      chart.lines[item.key()].push_back({action + 1.0, scores["iou_by_action"][action]});
    }
  }
  comparison.tables.push_back(std::move(table));
  comparison.charts.push_back(std::move(chart));
}

}  // namespace

Evaluation evaluate_shelf(const fs::path& run, const Json& settings, const Workplace& workplace) {
  set_math_threads(1);
  const Mind mind = Mind::load(run, workplace.device);
  exports::Comparison comparison = {
      "Exploring occluded shelves",
      fmt::format("{} scenes in each suite, {} actions, {} mm voxels. Intervals are paired, by "
                  "bootstrap. Lookahead is our stand-in for CNABU.",
                  settings["scenes"].dump(), kBudget, mind.grid.edge)};
  Json scores = {{"seed", settings["seed"]}, {"weights_sha256", mind.weights_sha256()}};
  size_t tasks = 0;
  size_t successes = 0;
  for (const std::string suite : settings["suites"]) {
    if (scores["suites"].contains(suite)) continue;
    const Outcomes outcomes = play_suite(mind, suite, settings, workplace.execution);
    for (const auto& [method, own] : outcomes) {
      scores["suites"][suite][method] = summarize(own, outcomes.at("dive"));
    }
    for (const Outcome& outcome : outcomes.at("dive")) {
      ++tasks;
      successes += outcome.measures.at("found") == outcome.measures.at("hidden") ? 1 : 0;
    }
    add_suite(comparison, suite, scores["suites"][suite]);
  }
  const fs::path plot =
      settings["plot"] == "" ? run / "eval.html" : fs::path(settings["plot"].get<std::string>());
  write_file(plot, comparison.to_page());
  scores.update({{"tasks", tasks}, {"successes", successes}, {"plot", plot.string()}});
  return {scores,
          comparison.to_text() +
              fmt::format("DiVE found every hidden object in {} of {} scenes; {} has the plots\n",
                          successes, tasks, plot.string())};
}

}  // namespace demoforge::learn
