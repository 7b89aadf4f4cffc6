#include "demoforge/learn/trainer.h"

#include <torch/utils.h>

#include <numbers>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/profile.h"
#include "demoforge/core/text.h"
#include "demoforge/learn/network.h"

namespace demoforge::learn {
namespace {

constexpr double kFirstMomentDecay = 0.9;
constexpr double kSecondMomentDecay = 0.999;
constexpr double kEpsilon = 1e-8;
constexpr int64_t kMetricsLines = 200;

// All parameters, and all gradients, are views of one tensor, so that an update takes a few
// operations in all instead of a few for each layer.
class Optimizer {
 public:
  explicit Optimizer(const Network& network) {
    const torch::NoGradGuard no_gradients;
    std::vector<Tensor> parameters = network.parameters();
    weights_ = at::flatten_dense_tensors(parameters).clone();
    gradients_ = torch::zeros_like(weights_);
    int64_t offset = 0;
    for (Tensor& parameter : parameters) {
      const auto slice_of = [&](const Tensor& all) {
        return all.narrow(0, offset, parameter.numel()).view(parameter.sizes());
      };
      parameter.set_data(slice_of(weights_));
      parameter.mutable_grad() = slice_of(gradients_);
      offset += parameter.numel();
    }
    average_ = weights_.clone();
    first_moment_ = torch::zeros_like(weights_);
    second_moment_ = torch::zeros_like(weights_);
    scratch_ = torch::empty_like(weights_);
  }

  void step(const Json& settings, int64_t update) {
    const torch::NoGradGuard no_gradients;
    const auto count = static_cast<double>(update);
    const double rate = settings["learning_rate"].get<double>() * rate_share(settings, update);
    const Tensor norm = gradients_.dot(gradients_).sqrt();
    gradients_.mul_((settings["gradient_clip"].get<double>() / (norm + 1e-6)).clamp_max(1));
    blend(first_moment_, gradients_, kFirstMomentDecay);
    second_moment_.mul_(kSecondMomentDecay)
        .addcmul_(gradients_, gradients_, 1 - kSecondMomentDecay);
    const double correction = std::sqrt(1 - std::pow(kSecondMomentDecay, count));
    torch::sqrt_out(scratch_, second_moment_).add_(kEpsilon * correction);
    weights_.mul_(1 - rate * settings["weight_decay"].get<double>())
        .addcdiv_(first_moment_, scratch_,
                  -rate * correction / (1 - std::pow(kFirstMomentDecay, count)));
    // Early on the average follows closely, or short runs would keep their random start.
    blend(average_, weights_, std::min(settings["ema"].get<double>(), count / (count + 9)));
    gradients_.zero_();
  }

  bool is_finite() const { return torch::isfinite(weights_).all().item<bool>(); }

  void swap_with_average() {
    const torch::NoGradGuard no_gradients;
    scratch_.copy_(weights_);
    weights_.copy_(average_);
    average_.copy_(scratch_);
  }

  Tensors state() const {
    return {{"weights", weights_},
            {"average", average_},
            {"first_moment", first_moment_},
            {"second_moment", second_moment_}};
  }

 private:
  static void blend(Tensor& old, const Tensor& fresh, double kept) {
    old.mul_(kept).add_(fresh, 1 - kept);
  }

  Tensor weights_, gradients_, average_, first_moment_, second_moment_, scratch_;
};

void save_checkpoint(const Optimizer& optimizer, int64_t update, const fs::path& path) {
  TensorFile file{.metadata = {{"update", std::to_string(update)}}};
  for (const auto& [name, tensor] : optimizer.state()) file.tensors[name] = to_array(tensor);
  file.save(path);
}

// Returns the number of updates done.
int64_t load_checkpoint(const Optimizer& optimizer, const fs::path& path) {
  if (!fs::exists(path)) return 0;
  TensorFile file = TensorFile::load(path);
  const torch::NoGradGuard no_gradients;
  for (const auto& [name, tensor] : optimizer.state()) {
    if (file.tensors[name].bytes.size() != tensor.nbytes()) {
      throw InputError("{}: is of another network", path.string());
    }
    tensor.copy_(to_tensor(file.tensors[name]));
  }
  return std::stoll(file.metadata["update"]);
}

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

double rate_share(const Json& train_table, int64_t update) {
  const auto count = static_cast<double>(update);
  const double warmup = train_table["warmup_updates"];
  if (count <= warmup) return count / warmup;
  const double progress = (count - warmup) / (train_table["updates"].get<double>() - warmup);
  return std::lerp(train_table["final_rate_share"].get<double>(), 1.0,
                   (1 + std::cos(std::numbers::pi * progress)) / 2);
}

void train(Model& model, const Lesson& lesson, RunWriter& run) {
  const Json& settings = lesson.settings;
  const int64_t last = settings["updates"];
  Network& network = model.network();
  Optimizer optimizer(network);
  const fs::path checkpoint = run.folder() / kCheckpointName;
  int64_t saved = load_checkpoint(optimizer, checkpoint);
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
    if (saves) save_checkpoint(optimizer, saved = update, checkpoint);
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
