#include "demoforge/export/formats/export.h"

#include <unistd.h>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/dataset/copy.h"
#include "demoforge/dataset/signature.h"
#include "demoforge/dataset/verify.h"
#include "demoforge/export/formats/converter.h"
#include "demoforge/export/formats/hub_card.h"

namespace demoforge::exports {
namespace {

using dataset::Release;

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
    const Converter converter(release, options.inputs, staging.path(), staging.name());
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
