#include "demoforge/learn/trainer.h"

#include <torch/utils.h>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/profile.h"
#include "demoforge/core/text.h"
#include "demoforge/learn/optimizer.h"

namespace demoforge::learn {
namespace {

constexpr int64_t kMetricsLines = 200;

// Returns the loss.
Tensor add_gradients(Network& network, const Batch& batch, int64_t size, int64_t max_slice) {
  const Tensors whole = to_tensors(batch, network.device);
  Tensor total = torch::zeros({});
  for (int64_t first = 0, count = 0; first < size; first += count) {
    count = std::min(max_slice, size - first);
    Tensors slice = whole;
    if (count < size) {
      for (auto& item : slice) item.second = item.second.narrow(0, first, count);
    }
    const Tensor loss =
        network.loss(slice) * (static_cast<double>(count) / static_cast<double>(size));
    loss.backward();
    total = total + loss.detach();
  }
  return total;
}

// What happened since the last line of metrics.
struct Interval {
  Tensor loss_sum = torch::zeros({});
  int64_t updates = 0;
  double loader_seconds = 0;
  Stopwatch stopwatch;
};

std::string format_progress(const Json& line, int64_t updates) {
  const double done = line["update"];
  std::string text =
      fmt::format("update {}/{}, loss {:.4f}, {} left", done, updates, line["loss"].get<double>(),
                  format_duration(line["seconds"].get<double>() *
                                  (static_cast<double>(updates) - done) / done));
  for (const auto& item : line.items()) {
    if (item.key().ends_with("_success")) {
      text += fmt::format(", {} {:.0f}%", item.key(), 100 * item.value().get<double>());
    }
  }
  if (line.contains("spheres")) text += ", spheres " + line["spheres"].dump();
  return text;
}

Json without_times(Json line) {
  for (const char* key : {"seconds", "loader_share"}) line.erase(key);
  return line;
}

}  // namespace

void train(Model& model, const Lesson& lesson, RunWriter& run) {
  const Json& settings = lesson.settings;
  const int64_t last = settings["updates"];
  Network& network = model.network();
  Optimizer optimizer(network);
  const fs::path checkpoint = run.folder() / kCheckpointName;
  int64_t saved = optimizer.load_checkpoint(checkpoint);
  run.rewind(saved);
  double seconds = run.metrics().empty() ? 0 : run.metrics().back().value("seconds", 0.0);

  Interval interval;
  Stopwatch since_note;
  for (int64_t update = saved + 1; update <= last; ++update) {
    throw_if_interrupted();
    if (update == saved + 1 && lesson.prepare) {
      set_math_threads(lesson.math_threads);
      optimizer.swap_with_average();
      lesson.prepare(saved, run.metrics().empty() ? Json::object() : run.metrics().back());
      optimizer.swap_with_average();
    }
    if (interval.updates == 0) set_math_threads(lesson.math_threads);
    Random random(derive_seed(fmt::format("update {} {}", run.recipe()["seed"].dump(), update)));
    const Stopwatch loading;
    const Batch batch = lesson.draw_batch(settings["batch"], random);
    interval.loader_seconds += loading.seconds();
    interval.loss_sum =
        interval.loss_sum + add_gradients(network, batch, settings["batch"], lesson.max_slice);
    optimizer.step(settings, update);
    ++interval.updates;

    const auto is_due = [&](int64_t every) {
      return every > 0 && (update % every == 0 || update == last);
    };
    const bool scores = is_due(lesson.score_every);
    const bool saves = is_due(settings["checkpoint_every"]);
    if (!scores && !saves && !is_due(std::max<int64_t>(last / kMetricsLines, 1))) continue;

    const double mean_loss =
        interval.loss_sum.item<double>() / static_cast<double>(interval.updates);
    if (!std::isfinite(mean_loss) || !optimizer.is_finite()) {
      throw Error("the loss is not finite by update {}; {}. Try a lower train.learning_rate",
                  update,
                  saved > 0 ? fmt::format("the checkpoint of update {} is kept", saved)
                            : "no checkpoint was written");
    }
    Json line = {{"update", update},
                 {"loss", mean_loss},
                 {"loader_share", interval.loader_seconds / interval.stopwatch.seconds()}};
    if (lesson.status) line.update(lesson.status());
    if (scores) {
      optimizer.swap_with_average();
      line.update(lesson.score());
      optimizer.swap_with_average();
    }
    line["seconds"] = seconds += interval.stopwatch.seconds();
    interval = {};
    run.log(line);
    if (lesson.note && (scores || since_note.seconds() > 10)) {
      lesson.note(format_progress(line, last));
      since_note = {};
    }
    if (saves) optimizer.save_checkpoint(saved = update, checkpoint);
  }
  optimizer.swap_with_average();
  TensorFile weights = model.weights();
  if (lesson.status && !run.metrics().empty()) {
    weights.metadata["status"] = without_times(run.metrics().back()).dump();
  }
  weights.save(run.folder() / kWeightsName);
  sync_folder(run.folder());
}

Json summarize_run(const RunWriter& run, const Model& model) {
  Json summary = run.metrics().empty() ? Json::object() : run.metrics().back();
  summary.update({{"parameters", model.parameter_count()},
                  {"weights_sha256", model.weights().digest()},
                  {"peak_memory_bytes", peak_memory_bytes()},
                  {"math", describe_math_libraries()}});
  return summary;
}

}  // namespace demoforge::learn
