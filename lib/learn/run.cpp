#include "demoforge/learn/run.h"

#include "demoforge/core/error.h"
#include "demoforge/core/resources.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/text.h"
#include "demoforge/export/page.h"
#include "demoforge/learn/recipe.h"

namespace demoforge::learn {
namespace {

constexpr int kRunFormatVersion = 1;
constexpr uint64_t kMaxRunBytes = 64 * kMiB;

void require_same_run(const fs::path& folder, const Json& description) {
  const Json earlier = read_run(folder);
  if (earlier["recipe"] != description["recipe"]) {
    throw InputError("{}: was started with another recipe: {}. Choose another folder",
                     folder.string(),
                     join(describe_changes(earlier["recipe"], description["recipe"])));
  }
  const auto hashes = [](const Json& run) {
    std::vector<std::string> all;
    for (const Json& data : run["data"]) all.push_back(data["content_sha256"]);
    return join(all);
  };
  if (hashes(earlier) != hashes(description)) {
    throw InputError("{}: was started on other data, with content SHA-256 {}, not {}",
                     folder.string(), hashes(earlier), hashes(description));
  }
}

}  // namespace

Json read_run(const fs::path& folder) try {
  static const Schema schema(Schema::load("run"));
  Json run = parse_json(StoredFile(folder, kRunName).read_text(kMaxRunBytes), kRunName);
  schema.require(run, kRunName);
  Schema(recipe_schema(run["recipe"], kRunName)).require(run["recipe"], "run.json: recipe");
  const std::string task = run["recipe"]["task"];
  if (task != "carry") {
    Schema(Schema::load(task + "-setup")).require(run.value("setup", Json()), "run.json: setup");
  }
  return run;
} catch (const DataError& error) {
  throw InputError("{}: not a training run: {}", folder.string(), error.what());
}

FinishedRun::FinishedRun(const fs::path& folder, std::string_view task)
    : description(read_run(folder)) {
  const std::string own_task = description["recipe"]["task"];
  if (own_task != task) {
    throw InputError("{}: is a run of the task {}, not {}", folder.string(), own_task, task);
  }
  if (!fs::exists(folder / kWeightsName)) {
    throw InputError("{}: {}", folder.string(), kUnfinished);
  }
  weights = TensorFile::load(folder / kWeightsName);
}

Json FinishedRun::status() const {
  const auto found = weights.metadata.find("status");
  return found == weights.metadata.end() ? Json::object() : parse_json(found->second, kWeightsName);
}

RunWriter::RunWriter(fs::path folder, Json description, const dataset::Assets& assets)
    : folder_(std::move(folder)),
      description_(std::move(description)),
      lock_(create_and_lock_folder(folder_)) {
  description_.update({{"format_version", kRunFormatVersion}, {"tool_version", tool_version()}});
  const bool started = fs::exists(folder_ / kRunName);
  if (started) require_same_run(folder_, description_);
  std::vector<fs::path> leftovers;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(".tmp") && (started || name.starts_with(kRunName))) {
      leftovers.push_back(entry.path());
    } else if (!started) {
      throw InputError("{}: holds something else ({}); choose an empty folder", folder_.string(),
                       name);
    }
  }
  for (const fs::path& path : leftovers) fs::remove(path);
  if (!started) write_file(folder_ / kRunName, description_.dump(1) + "\n");
  for (const auto& [path, text] : assets) {
    fs::create_directories((folder_ / path).parent_path());
    if (!fs::exists(folder_ / path)) write_file(folder_ / path, text, folder_);
  }
}

void RunWriter::rewind(int64_t update) {
  if (!fs::exists(folder_ / kMetricsName)) return;
  dataset::for_each_line(StoredFile(folder_, kMetricsName), kKiB, kMiB,
                         [&](std::string_view text, const std::string& source) {
                           Json line = parse_json(text, source);
                           if (line.at("update") <= update) metrics_.push_back(std::move(line));
                         });
}

void RunWriter::log(Json line) {
  metrics_.push_back(std::move(line));
  std::string text;
  for (const Json& each : metrics_) text += each.dump() + "\n";
  write_file(folder_ / kMetricsName, text);
  const Json page = {{"recipe", recipe()}, {"data", description_["data"]}, {"metrics", metrics_}};
  write_file(folder_ / kReportName, exports::assemble_page("run", page));
}

}  // namespace demoforge::learn
