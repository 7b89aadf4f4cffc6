#include "demoforge/push/benchmark.h"

#include "demoforge/core/profile.h"
#include "demoforge/dataset/audit.h"
#include "demoforge/dataset/generate.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/engines.h"
#include "demoforge/push/record.h"

namespace demoforge::push {
namespace {

struct Cost {
  double cpu_ms;
  double wall_ms;
};

template <class Work>
Cost cost_of(const Work& work) {
  const Stopwatch stopwatch;
  const double cpu_before = process_cpu_seconds();
  work();
  return {1000 * (process_cpu_seconds() - cpu_before), 1000 * stopwatch.seconds()};
}

Cost generation_cost(const dataset::Pipeline& pipeline, const fs::path& folder, int workers) {
  return cost_of([&] {
    dataset::generate(dataset::Generator(pipeline, {}, {.workers = workers}), folder, {workers});
  });
}

// Chipmunk as shipped, with nothing observed: it builds each world and plays its actions.
double bare_pass_cpu_ms(const dataset::Release& release) {
  const BodyStore bodies([&](const std::string& path) { return release.read_asset(path); });
  double total = 0;
  for (const dataset::Row& row : release.rows()) {
    const dataset::Episode episode = release.read(row, kImagesName);
    const Record record(episode);
    const auto shape = bodies.get(record.metadata["body"]);
    total += cost_of([&] {
               const auto world = make_chipmunk_world(shape->body, record.rules.physics,
                                                      record.start.state(), Integrator::kStock);
               for (const Action action : record.actions) world->step(action);
             }).cpu_ms;
  }
  return total;
}

Json time_planner(dataset::Pipeline pipeline, const char* planner, size_t episodes) {
  pipeline.settings["push"]["planner"] = planner;
  const dataset::Generator generator(pipeline, {}, {});
  const std::vector<dataset::PlannedShard>& shards = generator.shards();
  double steps = 0;
  double accepted = 0;
  const Cost cost = cost_of([&] {
    for (size_t i = 0; i < episodes; ++i) {
      const dataset::PlannedShard& shard = shards[i * shards.size() / episodes];
      const dataset::Outcome outcome = generator.produce(shard.slot(i % shard.slots));
      if (const auto* item = std::get_if<dataset::Item>(&outcome)) {
        steps += static_cast<double>(item->row.steps);
        ++accepted;
      }
    }
  });
  return {
      {"episodes", accepted}, {"mean_steps", steps / accepted}, {"cpu_ms", cost.cpu_ms / accepted}};
}

}  // namespace

Json run_benchmark(const dataset::Pipeline& pipeline, const BenchmarkOptions& options) {
  const TemporaryFolder scratch;
  Cost serial{};
  std::map<std::string_view, double> stage_seconds;
  {
    const Profile profile;
    serial = generation_cost(pipeline, scratch.path() / "one", 1);
    stage_seconds = profile.seconds_by_stage();
  }
  const dataset::Release release(scratch.path() / "one", {pipeline.task});
  const Json& totals = release.manifest()["totals"];
  const double episodes = totals["episodes"];
  const double pass_ms = bare_pass_cpu_ms(release);
  const Cost audit = cost_of([&] { dataset::audit(release, {}); });
  const Cost parallel = generation_cost(pipeline, scratch.path() / "many", options.workers);

  Json report = {
      {"episodes", totals["episodes"]},
      {"attempts", totals["attempts"]},
      {"mean_steps", totals["steps"].get<double>() / episodes},
      {"cpu_ms", serial.cpu_ms / episodes},
      {"floor_cpu_ms", 2 * pass_ms / episodes},
      {"times_floor", serial.cpu_ms / (2 * pass_ms)},
      {"audit", {{"cpu_ms", audit.cpu_ms / episodes}, {"times_one_pass", audit.cpu_ms / pass_ms}}},
      {"scaling",
       {{"workers", options.workers},
        {"speedup", serial.wall_ms / parallel.wall_ms},
        {"cpu_ms", parallel.cpu_ms / episodes},
        {"ordered_share", 1000 * stage_seconds["write"] / serial.wall_ms},
        {"final_share", 1000 * stage_seconds["finish"] / serial.wall_ms}}},
      {"peak_memory_bytes", peak_memory_bytes()}};
  for (const auto& [stage, seconds] : stage_seconds) {
    report["stage_ms"][stage.empty() ? "other" : std::string(stage)] = 1000 * seconds / episodes;
  }
  if (options.reference_episodes > 0) {
    for (const char* planner : {"fast", "reference"}) {
      report["same_starts"][planner] = time_planner(pipeline, planner, options.reference_episodes);
    }
  }
  return report;
}

}  // namespace demoforge::push
