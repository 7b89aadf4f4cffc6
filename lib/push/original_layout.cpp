#include "demoforge/push/original_layout.h"

#include "demoforge/core/error.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/manifest.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/push/record.h"
#include "demoforge/push/rules.h"
#include "demoforge/push/task.h"

namespace demoforge::push {
namespace {

using dataset::Row;

constexpr const char* kToolName = "push-any-letter";
constexpr const char* kStatisticsName = "statistics.json";
constexpr uint64_t kStepBytes = 96 * 96 * 3 + 128;  // a frame, and the other arrays' rows

Schema schema_of(const char* part) {
  return Schema(Schema::load("push-original")["definitions"][part]);
}

Json read_checksums(const fs::path& folder) {
  constexpr size_t kDigestLength = 64;
  Json files = Json::array();
  dataset::for_each_line(
      StoredFile(folder, dataset::kChecksumsName), kKiB, dataset::kMaxShards,
      [&](std::string_view line, const std::string& source) {
        if (line.size() < kDigestLength + 3 || line.substr(kDigestLength, 2) != "  " ||
            line.find_first_not_of("0123456789abcdef") != kDigestLength ||
            !is_plain_path(line.substr(kDigestLength + 2))) {
          throw DataError("{}: expected a SHA-256 and a plain path inside the release", source);
        }
        files.push_back(
            {{"path", line.substr(kDigestLength + 2)}, {"sha256", line.substr(0, kDigestLength)}});
      });
  for (const char* name : {dataset::kIndexName, kStatisticsName}) {
    if (std::none_of(files.begin(), files.end(),
                     [&](const Json& file) { return file["path"] == name; })) {
      throw DataError("{}: does not list {}", dataset::kChecksumsName, name);
    }
  }
  return files;
}

Row parse_row(std::string_view line, const std::string& source, size_t number) {
  static const Schema schema = schema_of("row");
  const Json found = parse_json(line, source);
  schema.require(found, source);
  const std::string letter = found["letter"];
  Row row{.shard = found["shard"],
          .member = found["member"],
          .sha256 = found["sha256"],
          .bytes = found["bytes"],
          .steps = found["steps"],
          .success = true};
  row.key = fmt::format("{}-e{:05}-{:.12}", glyph::character_slug(decode_utf8(letter).front()),
                        found.value("slot", number), printable(row.sha256));
  if (!is_plain_path(row.key)) throw DataError("{}: sha256: not a digest", source);
  row.raw_bytes = row.steps * kStepBytes;
  row.columns = index_columns(found).dump();
  return row;
}

void adapt(dataset::Episode& episode, const Row& row) {
  static const Schema schema = schema_of("metadata");
  static const Json defaults = rule_settings(default_push_table());
  const Json& theirs = episode.metadata;
  schema.require(theirs, "metadata");
  Json rules = defaults;
  rules["max_steps"] = theirs.value("max_episode_steps", rules["max_steps"]);
  rules["success_coverage"] = theirs.value("success_threshold", rules["success_coverage"]);
  Json& friction = rules["physics"]["glyph_friction"];
  friction = theirs.value("physics_parameters", Json::object()).value("block_friction", friction);
  episode.metadata = {{"key", row.key},
                      {"letter", theirs["letter"]},
                      {"reset_options", theirs["reset_options"]},
                      {"rules", std::move(rules)},
                      {"success", theirs.value("success", true)},
                      {"coverage", Json::parse(row.columns)["coverage"]},
                      {"imported",
                       {{"from", kToolName},
                        {"member", row.member},
                        {"font_sha256", theirs.value("font_sha256", "")}}}};
}

}  // namespace

std::optional<dataset::ForeignRelease> open_original_layout(const dataset::Task& task,
                                                            const fs::path& folder) {
  if (!is_present(folder / kStatisticsName)) return std::nullopt;
  const Json statistics =
      parse_json(StoredFile(folder, kStatisticsName).read_text(kMiB), kStatisticsName);
  schema_of("statistics").require(statistics, kStatisticsName);

  const Json settings =
      resolve_settings({{"task", task.name()}}, Schema(Schema::load("pipeline")), kToolName);
  dataset::ForeignRelease release{
      .manifest = dataset::draft_manifest(task, settings["output"], settings["release"]),
      .adapt = adapt};
  Json& manifest = release.manifest;
  manifest["tool"] = {{"name", kToolName}, {"version", ""}, {"generator_version", 0}};
  manifest["libraries"] = Json::object();
  const Json font = {{"font_name", statistics.value("font_name", "")},
                     {"font_sha256", statistics.value("font_sha256", "")}};
  manifest["origins"] =
      Json::array({{{"tool", manifest["tool"]}, {"libraries", Json::object()}, {"sources", font}}});
  manifest["totals"] = {{"episodes", statistics["episodes"]}, {"steps", statistics["steps"]}};
  manifest["gaps"] = Json::array();
  manifest["files"] = read_checksums(folder);
  dataset::for_each_line(StoredFile(folder, dataset::kIndexName), 16 * kKiB, dataset::kMaxEpisodes,
                         [&](std::string_view line, const std::string& source) {
                           release.rows.push_back(parse_row(line, source, release.rows.size()));
                         });
  return release;
}

}  // namespace demoforge::push
