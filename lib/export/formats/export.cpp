#include "demoforge/export/formats/export.h"

#include <unistd.h>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/dataset/copy.h"
#include "demoforge/dataset/signature.h"
#include "demoforge/dataset/verify.h"
#include "demoforge/export/formats/hub_card.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/checks.h"
#include "demoforge/push/renderer.h"
#include "demoforge/push/windows.h"

namespace demoforge::exports {
namespace {

using dataset::Array;
using dataset::Dtype;
using dataset::Release;
using dataset::Row;

constexpr int kDefaultImageSize = 96;
constexpr uint64_t kBytesAtOnce = 64 * kMiB;  // of frames in memory
constexpr const char* kExtrasFolder = "demoforge";

// A folder beside the real one, which is deleted unless it takes that one's place.
class Staging {
 public:
  explicit Staging(const fs::path& folder)
      : folder_(fs::weakly_canonical(fs::absolute(folder) / "")) {
    if (!folder_.has_filename()) folder_ = folder_.parent_path();
    if (fs::exists(folder_) && !(fs::is_directory(folder_) && fs::is_empty(folder_))) {
      throw InputError("{}: holds something else; choose an empty folder", folder.string());
    }
    path_ = fmt::format("{}.unfinished-{}", folder_.string(), getpid());
    if (!fs::create_directories(path_)) throw InputError("{}: is in the way", path_.string());
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }
  std::string name() const { return folder_.filename(); }
  void commit() const {
    if (syncfs(lock_folder(path_).get()) != 0) throw Error("{}: cannot be synced", path_.string());
    fs::rename(path_, folder_);
  }

 private:
  fs::path folder_, path_;
};

Array columns_of(const push::Record& record, size_t first, size_t count) {
  Array array = {{Dtype::kFloat32, {record.steps() + 1, count}}};
  for (size_t step = 0; step <= record.steps(); ++step) {
    const push::Observation& row =
        step < record.steps() ? record.observations[step] : record.next_observations.back();
    append(array.bytes, ByteView(reinterpret_cast<const uint8_t*>(&row), sizeof row)
                            .subspan(first * sizeof(float), count * sizeof(float)));
  }
  return array;
}

// The stored frames, if they are of that size, and always the last one drawn.
Array frames_of(const push::Record& record, const push::Shape& shape, int size) {
  const auto side = static_cast<uint64_t>(size);
  Array frames = Array::allocate({Dtype::kUint8, {record.steps() + 1, side, side, 3}});
  push::Renderer renderer(shape.body, record.rules.physics.pusher_radius_px, size);
  for (size_t step = 0; step <= record.steps(); ++step) {
    const auto frame =
        std::span(frames.bytes).subspan(step * renderer.frame_bytes(), renderer.frame_bytes());
    if (step == record.steps()) {
      renderer.draw(record.next_observations.back(), frame);
    } else if (record.image_size == size) {
      std::ranges::copy(record.frame(step), frame.begin());
    } else {
      renderer.draw(record.observations[step], frame);
    }
  }
  return frames;
}

class Converter {
 public:
  Converter(const Release& release, const ExportOptions& options, const Staging& staging)
      : release_(release),
        rows_(release.rows()),
        bodies_([&release](const std::string& path) { return release.read_asset(path); }) {
    if (rows_.empty()) throw InputError("{}: holds no episode", release.folder().string());
    const dataset::Episode first = release.read(rows_.front());
    const push::Record record(first);
    const int stored_size = record.image_size;
    const bool by_image = options.inputs.empty() ? stored_size > 0 : options.inputs == "image";
    destination_ = {staging.path(), staging.name(),
                    by_image ? (stored_size > 0 ? stored_size : kDefaultImageSize) : 0,
                    record.metadata["rules"], push::has_labels(release)};
  }

  const Destination& destination() const { return destination_; }

  void write(Sink& sink, const Execution& execution) const {
    const fs::path extras = destination_.folder / kExtrasFolder;
    fs::create_directories(extras / "bodies");
    for (const auto& [path, text] : release_.assets()) write_file(extras / path, text);
    PendingFile index(extras / dataset::kIndexName, extras);
    Progress progress("exporting", rows_.size(), execution.show_progress);
    const uint64_t step_bytes =
        100 + uint64_t{3} * destination_.image_size * destination_.image_size;
    for (size_t first = 0, end = 0; first < rows_.size(); first = end) {
      for (uint64_t bytes = 0; end < rows_.size() && bytes < kBytesAtOnce;) {
        bytes += rows_[end++].steps * step_bytes;
      }
      std::vector<std::pair<std::string, std::function<void()>>> prepared(end - first);
      parallel_for(end - first, execution.workers, [&](size_t i) {
        const auto trajectory = std::make_shared<Trajectory>(read(first + i));
        prepared[i] = {trajectory->data.metadata.dump() + "\n", sink.prepare(trajectory)};
      });
      for (const auto& [line, commit] : prepared) {
        commit();
        index.write(as_bytes(line));
        progress.advance();
      }
    }
    sink.finish();
    index.commit();
  }

 private:
  Trajectory read(size_t index) const {
    const Row& row = rows_[index];
    const dataset::Episode episode =
        release_.read(row, destination_.image_size > 0 ? "" : push::kImagesName);
    const push::Record record(episode);
    push::Findings failed;
    if (!push::check_arrays(record, failed))
      throw DataError("{}: {}", row.key, failed.back().detail);
    Trajectory trajectory = {index, record.steps(), {.metadata = episode.metadata}};
    if (record.metadata.contains("body")) trajectory.shape = bodies_.get(record.metadata["body"]);
    std::map<std::string, Array>& arrays = trajectory.data.arrays;
    arrays = {{"agent_pos", columns_of(record, 0, 2)},
              {"object_pose", columns_of(record, 2, 3)},
              {"goal_pose", columns_of(record, 5, 3)}};
    for (const char* name : {"actions", "rewards", "terminated", "truncated"}) {
      arrays[name] = episode.arrays.at(name);
    }
    if (destination_.has_labels) {
      arrays["labels"] = episode.arrays.at(record.labels.empty() ? "actions" : "labels");
    }
    if (destination_.image_size > 0) {
      if (!trajectory.shape) {
        throw InputError("{}: an imported episode's last frame cannot be drawn; use --inputs state",
                         row.key);
      }
      arrays["pixels"] = frames_of(record, *trajectory.shape, destination_.image_size);
    }
    trajectory.data.metadata["steps"] = record.steps();
    trajectory.data.metadata["final_observation"] =
        std::bit_cast<std::array<float, 8>>(record.next_observations.back());
    return trajectory;
  }

  const Release& release_;
  std::vector<Row> rows_;
  push::BodyStore bodies_;
  Destination destination_;
};

SinkMaker sink_maker_for(const ExportOptions& options) {
  if (options.format == "zarr") return make_zarr_sink;
  if (options.format == "robomimic") return make_robomimic_sink;
  if (options.format == "minari") return make_minari_sink;
  if (options.make_lerobot_sink) return options.make_lerobot_sink;
  throw InputError(
      "--to lerobot: Parquet is written through pyarrow; use the demoforge command of the Python "
      "package, with its extra lerobot");
}

// The release itself, which still verifies, in a subfolder.
void copy_whole(const Release& release, const fs::path& folder) {
  std::vector<std::string> paths = {dataset::kManifestName, dataset::kChecksumsName};
  if (dataset::is_signed(release.folder())) {
    paths.insert(paths.end(), {dataset::kSignatureName, dataset::kSignerName});
  }
  for (const auto& file : release.files()) paths.push_back(file.first);
  for (const std::string& path : paths) {
    throw_if_interrupted();
    fs::create_directories((folder / path).parent_path());
    fs::copy_file(release.folder() / path, folder / path);
  }
}

}  // namespace

Json export_release(const Release& release, const fs::path& folder, const ExportOptions& options) {
  const std::string source = release.folder().string();
  const bool converts = options.format != "huggingface";
  if (converts && release.task().name() != "push") {
    throw InputError("{}: only pushing exports to {}; for {}, use huggingface or demoforge.open",
                     source, options.format, release.task().name());
  }
  if (release.is_foreign()) {
    throw InputError("{}: is in another tool's layout; convert it with select", source);
  }
  const SinkMaker make_sink = converts ? sink_maker_for(options) : nullptr;
  dataset::require_apart({&release}, folder);
  dataset::require_whole(release, options.execution.workers);
  const Staging staging(folder);
  const Json& totals = release.manifest()["totals"];
  Json report = {
      {"episodes", totals["episodes"]}, {"steps", totals["steps"]}, {"format", options.format}};
  if (converts) {
    const Converter converter(release, options, staging);
    converter.write(*make_sink(converter.destination()), options.execution);
    const uint64_t side = converter.destination().image_size;
    report["inputs"] = side > 0 ? "image" : "state";
    report["decoded_frame_bytes"] = totals["steps"].get<uint64_t>() * 3 * side * side;
  } else {
    copy_whole(release, staging.path() / "release");
  }
  write_hub_card(release, options.format,
                 fmt::format("{}/{}", converts ? kExtrasFolder : "release", dataset::kIndexName),
                 staging.path());
  uint64_t bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staging.path())) {
    if (entry.is_regular_file()) bytes += entry.file_size();
  }
  report["bytes"] = bytes;
  staging.commit();
  return report;
}

}  // namespace demoforge::exports
