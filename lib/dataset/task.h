#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "demoforge/core/error.h"
#include "demoforge/core/files.h"
#include "demoforge/dataset/index.h"

// What a task gives this library, in return for shards, resume, audits, parts and reports.
namespace demoforge::dataset {

// Files that episodes refer to, such as bodies, by their path in the release.
using Assets = std::map<std::string, std::string>;
// Throws DataError.
using AssetReader = std::function<std::string(const std::string& path)>;

// Slots whose episodes share shards. Its name is unique to its contents, and a plain file name.
struct Group {
  std::string name;
  uint64_t slots;
};

// One wanted episode.
struct Slot {
  size_t group;
  uint64_t index;
};

struct Rejection {
  std::string reason;
};

// A pipeline's work. Any thread may use it.
class Plan {
 public:
  virtual ~Plan() = default;
  virtual const std::vector<Group>& groups() const = 0;
  virtual const Assets& assets() const;
  // What built them here, for `reproduce` to name if they are not the recorded ones.
  virtual std::string asset_builder() const { return "this version"; }
  // For the manifest: the inputs that are not settings, and the engine's version.
  virtual Json sources() const { return Json::object(); }
  virtual Json libraries() const = 0;
  // What the user should hear of, such as characters that were left out.
  virtual std::vector<std::string> notes() const { return {}; }

  // Digests everything that shapes the slot's episode, and nothing else.
  virtual std::string key(Slot slot) const = 0;
  virtual std::string describe(Slot slot) const = 0;
  virtual std::variant<Episode, Rejection> attempt(Slot slot, int attempt) const = 0;
};

struct PlanContext {
  fs::path folder;  // where the pipeline's relative paths start
  int workers = 1;
  // When reproducing: the manifest's `sources`, and the assets if they are at hand.
  Json recorded_sources;
  Assets recorded_assets;
  std::vector<std::string> replacement_fonts;  // which the user gave in place of those

  // Opens a training run with `load`, which only the trainer's binary has. Throws InputError.
  template <class Loader>
  auto open_network(const Loader& load, const std::string& run) const {
    if (!recorded_sources.is_null()) {
      throw InputError(
          "a release that a network drove replays, but need not reproduce; audit it instead");
    }
    if (!load) throw InputError("only demoforge-train can run a network");
    return load(folder / run);
  }
};

struct Finding {
  std::string check;
  std::string detail;
  std::optional<size_t> step;  // the first bad one
};

struct Replay {
  std::vector<Finding> failed;
  std::vector<Finding> skipped;           // the detail gives the reason
  std::optional<double> max_state_error;  // empty if the states were not compared
  std::map<std::string, double> measures;
  std::map<std::string, double> on_other_engine;
};

struct ReplayContext {
  AssetReader read_asset;
  std::vector<Json> pipelines;  // those that the episodes claim to come from
  std::string other_engine;     // to compare with, if any
  std::string font;             // for episodes that store no body

  // Throws InputError if either of those two is given.
  void refuse_options(std::string_view task) const;
};

// Checks episodes from what is stored alone. Any thread may use it.
class Replayer {
 public:
  virtual ~Replayer() = default;
  virtual Replay replay(const Episode& episode) const = 0;
};

// A release in another tool's layout, described in our terms.
struct ForeignRelease {
  Json manifest;
  std::vector<Row> rows;                            // without the hashes that need decoding
  std::function<void(Episode&, const Row&)> adapt;  // rewrites metadata; throws DataError
};

class Task {
 public:
  virtual ~Task() = default;
  // Also the name of its table in a pipeline.
  virtual std::string name() const = 0;
  // Of that table; by default schemas/NAME.schema.json.
  virtual Json schema() const;
  // Rises whenever the same pipeline would give other episodes.
  virtual int generator_version() const = 0;
  // Markdown for the dataset card.
  virtual std::string description() const = 0;

  // Rewrites `pipeline` so that it names no path. Throws InputError as "key: cause".
  virtual std::unique_ptr<Plan> plan(Json& pipeline, const PlanContext& context) const = 0;
  virtual std::unique_ptr<Replayer> replayer(ReplayContext context) const = 0;
  // Throws DataError unless the episode has the task's metadata and arrays.
  virtual Summary summarize(const Episode& episode) const = 0;
  // Empty if the folder is in no layout that the task knows. Throws DataError.
  virtual std::optional<ForeignRelease> open_foreign(const fs::path& /*folder*/) const {
    return std::nullopt;
  }
};

// "STEM-e00007-3fa94c1b20de", which ends in a digest of `identity`.
std::string format_key(std::string_view stem, uint64_t number, std::string_view identity);

// From the metadata's `key`, `attempt` and `success`. `motion` names the arrays that tell one
// trajectory from another, and `columns` the keys of the metadata that the index repeats.
Summary summarize_episode(const Episode& episode, uint64_t steps,
                          const std::vector<std::string>& motion,
                          const std::vector<std::string>& columns);

using Tasks = std::vector<std::shared_ptr<const Task>>;

// Throws InputError, naming `source`.
std::shared_ptr<const Task> find_task(const Tasks& tasks, const std::string& name,
                                      std::string_view source);

}  // namespace demoforge::dataset
