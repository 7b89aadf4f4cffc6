#include "demoforge/dataset/reproduce.h"

#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/generator.h"

namespace demoforge::dataset {
namespace {

Assets assets_beside(const fs::path& manifest_path, const Json& manifest, const Tasks& tasks) {
  const fs::path folder = fs::absolute(manifest_path).parent_path();
  const bool present = std::ranges::any_of(files_of(manifest), [&](const FileEntry& file) {
    return file.is_asset() && is_present(folder / file.path);
  });
  return present && manifest_path.filename() == kManifestName ? Release(folder, tasks).assets()
                                                              : Assets();
}

// Empty if every recorded asset was built again.
std::string describe_other_assets(const Plan& plan, const Json& manifest) {
  std::vector<std::string> paths;
  for (const FileEntry& file : files_of(manifest)) {
    const auto made = plan.assets().find(file.path);
    const bool same = made != plan.assets().end() && sha256(made->second) == file.sha256;
    if (file.is_asset() && !same) paths.push_back(file.path);
  }
  if (paths.empty()) return "";
  return fmt::format("assets ({} builds {} otherwise; put the release's own beside its manifest)",
                     plan.asset_builder(), shorten(join(paths), 300));
}

std::vector<PlannedShard> choose_shards(const Generator& generator, const Json& manifest,
                                        const std::vector<std::string>& names) {
  std::vector<PlannedShard> held;
  const Json part = manifest.value("part", Json{{"count", 1}, {"indices", Json::array({0})}});
  const std::set<uint64_t> indices = part["indices"];
  for (size_t i = 0; i < generator.shards().size(); ++i) {
    if (indices.contains(i % part["count"].get<uint64_t>())) held.push_back(generator.shards()[i]);
  }
  if (names.empty()) return held;

  std::vector<PlannedShard> chosen;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    const std::string path = kShardFolder + fs::path(name).filename().string();
    const auto found = std::ranges::find(held, path, &PlannedShard::path);
    if (found == held.end()) {
      const std::string cause = describe_other_assets(generator.plan(), manifest);
      throw InputError("--shard {}: the pipeline makes no such shard{}", name,
                       cause.empty() ? "" : ", perhaps because of other " + cause);
    }
    if (std::ranges::count(chosen, path, &PlannedShard::path) == 0) chosen.push_back(*found);
  }
  return chosen;
}

Json ingredients_of(const Json& manifest) {
  Json ingredients = manifest["libraries"];
  ingredients["tool"] = manifest["tool"];
  ingredients.update(manifest["sources"]);
  return ingredients;
}

std::map<std::string, std::string> hashes_of(const Json& manifest) {
  std::map<std::string, std::string> hashes;
  for (const FileEntry& file : files_of(manifest)) hashes[file.path] = file.sha256;
  return hashes;
}

Json regenerate(const Generator& generator, const std::vector<PlannedShard>& shards, Json draft,
                const Execution& execution) {
  const TemporaryFolder scratch;
  ReleaseWriter writer(scratch.path(), {});
  writer.begin(std::move(draft), {}, execution.workers);
  std::vector<ShardJob> jobs;
  std::vector<std::string> paths;
  for (const PlannedShard& shard : shards) {
    paths.push_back(shard.path);
    jobs.push_back(
        {shard.path, shard.slots, [&](size_t i) { return generator.produce(shard.slot(i)); }});
  }
  fill_shards(writer, jobs, {generator.storage(), "reproducing", false}, execution);
  return writer.finish(*generator.pipeline().task, paths, generator.plan().assets());
}

}  // namespace

Reproduction reproduce(const fs::path& manifest_or_folder, const Tasks& tasks,
                       const ReproduceOptions& options) {
  const bool is_folder = fs::is_directory(manifest_or_folder);
  const fs::path path = is_folder ? manifest_or_folder / kManifestName : manifest_or_folder;
  const Json recorded =
      is_folder ? Release(manifest_or_folder, tasks).manifest()
                : parse_manifest(read_input_file(path, kMaxManifestBytes), path.string());
  if (!recorded.contains("pipeline")) {
    throw InputError("{}: was not generated from one pipeline; audit it, or reproduce its parents",
                     manifest_or_folder.string());
  }
  PlanContext context = {.workers = options.execution.workers,
                         .recorded_sources = recorded["sources"],
                         .replacement_fonts = options.fonts};
  if (options.fonts.empty()) context.recorded_assets = assets_beside(path, recorded, tasks);
  const Generator generator(Pipeline::resolve(recorded["pipeline"], {}, tasks, path.string(), {}),
                            {}, std::move(context));

  Json draft = generator.draft();
  if (recorded.contains("part")) draft["part"] = recorded["part"];
  const std::vector<PlannedShard> shards = choose_shards(generator, recorded, options.shards);
  const Json made = regenerate(generator, shards, draft, options.execution);

  Reproduction result{.differing_ingredients =
                          describe_changes(ingredients_of(recorded), ingredients_of(made))};
  const std::string other_assets = describe_other_assets(generator.plan(), recorded);
  if (!other_assets.empty() && recorded["sources"] == made["sources"]) {
    result.differing_ingredients.push_back(other_assets);
  }
  std::map<std::string, std::string> before = hashes_of(recorded);
  std::map<std::string, std::string> after = hashes_of(made);
  std::set<std::string> paths;
  for (const PlannedShard& shard : shards) paths.insert(shard.path);
  if (options.shards.empty()) {
    for (const auto& file : before) paths.insert(file.first);
    for (const auto& file : after) paths.insert(file.first);
    result.same_content = recorded["totals"]["content_sha256"] == made["totals"]["content_sha256"];
    if (recorded["totals"] != made["totals"] || recorded["gaps"] != made["gaps"]) {
      result.differing_files.emplace_back(kManifestName);
    }
  }
  result.compared = paths.size();
  for (const std::string& file : paths) {
    if (before[file] != after[file]) result.differing_files.push_back(file);
  }
  return result;
}

}  // namespace demoforge::dataset
