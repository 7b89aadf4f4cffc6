#pragma once

#include "demoforge/core/files.h"
#include "demoforge/core/json.h"
#include "demoforge/dataset/task.h"
#include "demoforge/learn/safetensors.h"

// The folder of a training run.
namespace demoforge::learn {

inline constexpr const char* kRunName = "run.json";
inline constexpr const char* kCheckpointName = "checkpoint.safetensors";
inline constexpr const char* kWeightsName = "weights.safetensors";  // written last
inline constexpr const char* kMetricsName = "metrics.jsonl";
inline constexpr const char* kReportName = "report.html";
inline constexpr const char* kUnfinished =
    "training has not finished; run the same train command to go on";

// Reads run.json, which schemas/run.schema.json describes. Throws InputError.
Json read_run(const fs::path& folder);

struct FinishedRun {
  // Throws InputError for an unfinished run, or one of another task.
  FinishedRun(const fs::path& folder, std::string_view task);
  // Where its lesson stood at the end.
  Json status() const;

  Json description;
  TensorFile weights;
};

class RunWriter {
 public:
  // Locks the folder. Throws InputError, naming the difference, if it holds anything but this run.
  RunWriter(fs::path folder, Json description, const dataset::Assets& assets = {});

  const fs::path& folder() const { return folder_; }
  const Json& recipe() const { return description_["recipe"]; }
  const std::vector<Json>& metrics() const { return metrics_; }

  // Drops the metrics of updates that a kill has undone.
  void rewind(int64_t update);
  // Adds a line to the metrics, and redraws the report.
  void log(Json line);

 private:
  fs::path folder_;
  Json description_;
  Descriptor lock_;
  std::vector<Json> metrics_;
};

}  // namespace demoforge::learn
