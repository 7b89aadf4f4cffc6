#include "demoforge/learn/carry/ablation.h"

#include <atomic>

#include "demoforge/core/error.h"
#include "demoforge/core/intervals.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/text.h"
#include "demoforge/export/comparison.h"
#include "demoforge/learn/carry/carrier.h"
#include "demoforge/learn/carry/jobs.h"
#include "demoforge/learn/carry/ppo.h"

namespace demoforge::learn {
namespace {

struct Teaching {
  std::string cell;
  Json recipe;
  std::vector<Json> metrics;
  Json scores;
};

// Seed by seed, so that a job cut short has covered every cell.
std::vector<Teaching> plan_teachings(const Recipe& base, const AblationSize& size) {
  const Json encoders = recipe_schema(
      base.settings, base.source)["properties"]["model"]["properties"]["encoder"]["enum"];
  std::vector<Teaching> teachings;
  for (int seed = 0; seed < std::max(size.seeds, size.other_seeds); ++seed) {
    for (const std::string encoder : encoders) {
      const bool is_crossed = encoder == "pfds" || encoder == "hcds";
      for (const bool shuffles : {false, true}) {
        if (seed >= (is_crossed ? size.seeds : size.other_seeds) || (shuffles && !is_crossed))
          continue;
        Json recipe = base.settings;
        recipe["seed"] = recipe["seed"].get<int64_t>() + seed;
        recipe["model"]["encoder"] = encoder;
        recipe["ppo"]["shuffle_slots"] = shuffles;
        teachings.push_back({encoder + (shuffles ? "-shuffled" : ""), recipe});
      }
    }
  }
  return teachings;
}

void teach_and_score(Teaching& teaching, int trials, const fs::path& folder,
                     const std::string& device) {
  RunWriter run(folder / fmt::format("{}-{}", teaching.cell, teaching.recipe["seed"].dump()),
                {{"recipe", teaching.recipe}, {"data", Json::array()}});
  Carrier teacher(teaching.recipe, device);
  train_teacher(teacher.model(), run, {});
  teaching.metrics = run.metrics();
  const fs::path kept = run.folder() / fmt::format("scores-{}.json", trials);
  if (!fs::exists(kept)) {
    const Json settings = settings_from("carry-eval", {fmt::format("trials={}", trials)});
    Json scores = {{"in_order", score_carrier(teacher, settings, {})}};
    teacher.shuffle_slots();
    scores["shuffled"] = score_carrier(teacher, settings, {});
    write_file(kept, scores.dump(1) + "\n");
  }
  teaching.scores = parse_json(read_input_file(kept, kMiB), kept.string());
}

// The counts get no interval: every seed plays the same trials, so they are not independent.
Json summarize(const std::vector<const Teaching*>& cell) {
  Json summary = {{"steps_to_five", Json::array()}};
  for (const Teaching* teaching : cell) {
    summary["spheres"].push_back(teaching->metrics.back()["spheres"]);
    const auto fifth = std::ranges::find_if(
        teaching->metrics, [](const Json& line) { return line["spheres"] == carry::kMaxSpheres; });
    if (fifth != teaching->metrics.end()) summary["steps_to_five"].push_back((*fifth)["steps"]);
  }
  for (const char* order : {"in_order", "shuffled"}) {
    for (const char* count : {"tasks", "successes", "strict"}) {
      size_t sum = 0;
      for (const Teaching* teaching : cell)
        sum += teaching->scores.at(order).at(count).get<size_t>();
      summary[order][count] = sum;
    }
  }
  return summary;
}

std::vector<std::string> row_of(const std::string& name, const Json& summary) {
  const std::vector<double> steps = summary["steps_to_five"];
  const auto share = [&](const char* order) {
    return fmt::format("{} of {}", summary[order]["successes"].dump(),
                       summary[order]["tasks"].dump());
  };
  return {name, summary["spheres"].dump(),
          steps.empty() ? "" : fmt::format("{:.2f}", mean_of(steps) / 1e6), share("in_order"),
          share("shuffled")};
}

std::vector<std::array<double, 2>> curve_of(const std::vector<const Teaching*>& cell) {
  std::vector<std::array<double, 2>> points;
  for (size_t line = 0; line < cell.front()->metrics.size(); ++line) {
    std::vector<double> stages;
    for (const Teaching* teaching : cell) stages.push_back(teaching->metrics.at(line)["spheres"]);
    points.push_back({cell.front()->metrics[line]["steps"].get<double>() / 1e6, mean_of(stages)});
  }
  return points;
}

}  // namespace

Evaluation compare_encoders(const Recipe& recipe, const AblationSize& size, const fs::path& folder,
                            const Workplace& workplace) {
  if (recipe.settings["task"] != "carry" || recipe.settings["model"]["kind"] != "teacher") {
    throw InputError("{}: expected the recipe of a carrying teacher", recipe.source);
  }
  std::vector<Teaching> teachings = plan_teachings(recipe, size);
  std::atomic<size_t> done = 0;
  parallel_for(teachings.size(), workplace.execution.workers, [&](size_t i) {
    teach_and_score(teachings[i], size.trials, folder, workplace.device);
    workplace.note(fmt::format("{} of {} teachers are done", ++done, teachings.size()));
  });

  std::map<std::string, std::vector<const Teaching*>> cells;
  for (const Teaching& teaching : teachings) cells[teaching.cell].push_back(&teaching);
  exports::Comparison comparison = {
      "Encoders of sets",
      "Each teacher had the same budget. A name that ends in -shuffled trained with each frame's "
      "spheres in a random order. The last two columns count five-sphere trials in MuJoCo with no "
      "drop.",
      {{"",
        {{"encoder", "spheres reached", "million steps to five", "slots in order",
          "slots shuffled"}}}},
      {{"Encoder and shuffling: spheres by million steps"},
       {"Encoders: spheres by million steps"}}};
  Json scores;
  for (const auto& [name, cell] : cells) {
    scores["cells"][name] = summarize(cell);
    comparison.tables[0].rows.push_back(row_of(name, scores["cells"][name]));
    if (name.starts_with("pfds") || name.starts_with("hcds"))
      comparison.charts[0].lines[name] = curve_of(cell);
    if (!name.ends_with("-shuffled")) comparison.charts[1].lines[name] = curve_of(cell);
  }
  write_file(folder / kReportName, comparison.to_page());
  return {scores, comparison.to_text() + (folder / kReportName).string() + " has the plots\n"};
}

}  // namespace demoforge::learn
