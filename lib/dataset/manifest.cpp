#include "demoforge/dataset/manifest.h"

#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/resources.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {

Json FileEntry::to_json() const {
  Json entry = {{"path", path}, {"sha256", sha256}};
  if (bytes) entry["bytes"] = *bytes;
  return entry;
}

Json draft_manifest(const Task& task, const Json& output, const Json& release) {
  return {{"format_version", kFormatVersion},
          {"task", task.name()},
          {"tool",
           {{"name", "demoforge"},
            {"version", tool_version()},
            {"generator_version", task.generator_version()}}},
          {"libraries", Storage::from(output).libraries()},
          {"output", {{"format", output.at("format")}, {"compression", output.at("compression")}}},
          {"release", release}};
}

Json draft_of(Json manifest) {
  for (const char* key : {"totals", "gaps", "files"}) manifest.erase(key);
  return manifest;
}

Json parse_manifest(std::string_view text, std::string_view source) {
  static const Schema schema(Schema::load("manifest"));
  Json manifest = parse_json(text, source);
  if (manifest.contains("format_version") && manifest["format_version"].is_number_integer() &&
      manifest["format_version"] > kFormatVersion) {
    throw DataError("{}: format version {} is newer than this tool, which reads up to {}", source,
                    manifest["format_version"].dump(), kFormatVersion);
  }
  schema.require(manifest, source);
  if (manifest.contains("pipeline") == manifest.contains("origins") ||
      manifest.contains("pipeline") != manifest.contains("sources")) {
    throw DataError("{}: expected either pipeline and sources, or origins", source);
  }
  if (manifest.contains("part") && !manifest.contains("pipeline")) {
    throw DataError("{}: part: only a release with a pipeline can be a part", source);
  }
  std::set<std::string> paths;
  for (const FileEntry& file : files_of(manifest)) {
    const bool has_a_place =
        file.is_shard() || file.is_asset() || file.path == kIndexName || file.path == kCardName;
    if (!is_plain_path(file.path) || !has_a_place || std::ranges::count(file.path, '/') > 1) {
      throw DataError("{}: files: '{}' is not a plain path inside the release", source,
                      shorten(file.path));
    }
    if (!paths.insert(ascii_lower(file.path)).second) {
      throw DataError("{}: files: {} is listed twice", source, file.path);
    }
  }
  if (!paths.contains(kIndexName)) throw DataError("{}: files: {} is absent", source, kIndexName);
  return manifest;
}

std::vector<FileEntry> files_of(const Json& manifest) {
  std::vector<FileEntry> files;
  for (const Json& entry : manifest.at("files")) {
    files.push_back({.path = entry.at("path"), .sha256 = entry.at("sha256")});
    if (entry.contains("bytes")) files.back().bytes = entry["bytes"].get<uint64_t>();
  }
  return files;
}

Json origins_of(const Json& manifest) {
  if (manifest.contains("origins")) return manifest["origins"];
  Json origin;
  for (const char* key : {"pipeline", "sources", "tool", "libraries"}) {
    origin[key] = manifest.at(key);
  }
  return Json::array({origin});
}

std::vector<uint64_t> missing_parts(const Json& manifest) {
  std::vector<uint64_t> missing;
  if (!manifest.contains("part")) return missing;
  const std::set<uint64_t> present = manifest["part"]["indices"];
  for (uint64_t index = 0; index < manifest["part"]["count"]; ++index) {
    if (!present.contains(index)) missing.push_back(index);
  }
  return missing;
}

std::string format_checksums(std::vector<FileEntry> files) {
  std::ranges::sort(files, {}, &FileEntry::path);
  std::string text;
  for (const FileEntry& file : files) text += fmt::format("{}  {}\n", file.sha256, file.path);
  return text;
}

}  // namespace demoforge::dataset
