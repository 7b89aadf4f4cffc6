#include "demoforge/push/benchmark.h"

#include "demoforge/core/profile.h"
#include "demoforge/dataset/audit.h"
#include "demoforge/dataset/generate.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/engines.h"
#include "demoforge/push/record.h"

namespace demoforge::push {
namespace {

constexpr const char* kFloorStage = "floor";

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

// Follows each replay with a bare pass over the same episode: Chipmunk as shipped builds the world
// and plays the actions, with nothing observed. Taking turns keeps the ratio steady on a busy host.
class FloorReplayer final : public dataset::Replayer {
 public:
  FloorReplayer(std::unique_ptr<Replayer> real, dataset::AssetReader read_asset, double& pass_ms)
      : real_(std::move(real)), bodies_(std::move(read_asset)), pass_ms_(pass_ms) {}

  dataset::Replay replay(const dataset::Episode& episode) const override {
    dataset::Replay replay = real_->replay(episode);
    const Stage stage(kFloorStage);
    const Record record(episode);
    const auto shape = bodies_.get(record.metadata["body"]);
    pass_ms_ += cost_of([&] {
                  const auto world = make_chipmunk_world(shape->body, record.rules.physics,
                                                         record.start.state(), Integrator::kStock);
                  for (const Action action : record.actions) world->step(action);
                }).cpu_ms;
    return replay;
  }

 private:
  std::unique_ptr<Replayer> real_;
  BodyStore bodies_;
  double& pass_ms_;
};

// For one thread only.
class FloorTask final : public dataset::Task {
 public:
  explicit FloorTask(const Task& real) : real_(real) {}

  // The time of the bare passes since the last call.
  double take_pass_ms() { return std::exchange(pass_ms_, 0); }

  std::string name() const override { return real_.name(); }
  int generator_version() const override { return real_.generator_version(); }
  std::string description() const override { return real_.description(); }
  dataset::Summary summarize(const dataset::Episode& episode) const override {
    return real_.summarize(episode);
  }
  std::unique_ptr<dataset::Plan> plan(Json& pipeline,
                                      const dataset::PlanContext& context) const override {
    return real_.plan(pipeline, context);
  }
  std::unique_ptr<dataset::Replayer> replayer(dataset::ReplayContext context) const override {
    return std::make_unique<FloorReplayer>(real_.replayer(context), context.read_asset, pass_ms_);
  }

 private:
  const Task& real_;
  mutable double pass_ms_ = 0;
};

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
  const auto with_floor = std::make_shared<FloorTask>(*pipeline.task);
  dataset::Pipeline measured = pipeline;
  measured.task = with_floor;
  Cost serial{};
  std::map<std::string_view, double> stage_seconds;
  {
    const Profile profile;
    serial = generation_cost(measured, scratch.path() / "one", 1);
    stage_seconds = profile.seconds_by_stage();
  }
  stage_seconds.erase(kFloorStage);
  const double pass_ms = with_floor->take_pass_ms();
  serial = {serial.cpu_ms - pass_ms, serial.wall_ms - pass_ms};

  const dataset::Release release(scratch.path() / "one", {with_floor});
  const Json& totals = release.manifest()["totals"];
  const double episodes = totals["episodes"];
  const double audit_and_pass_ms = cost_of([&] { dataset::audit(release, {}); }).cpu_ms;
  const double audit_pass_ms = with_floor->take_pass_ms();
  const double audit_ms = audit_and_pass_ms - audit_pass_ms;
  const Cost parallel = generation_cost(pipeline, scratch.path() / "many", options.workers);

  Json report = {
      {"episodes", totals["episodes"]},
      {"attempts", totals["attempts"]},
      {"mean_steps", totals["steps"].get<double>() / episodes},
      {"cpu_ms", serial.cpu_ms / episodes},
      {"floor_cpu_ms", 2 * pass_ms / episodes},
      {"times_floor", serial.cpu_ms / (2 * pass_ms)},
      {"audit", {{"cpu_ms", audit_ms / episodes}, {"times_one_pass", audit_ms / audit_pass_ms}}},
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
