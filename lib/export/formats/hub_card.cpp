#include "demoforge/export/formats/hub_card.h"

#include <fmt/format.h>

#include "demoforge/core/schema.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/card.h"

namespace demoforge::exports {
namespace {

struct Contents {
  const char* pattern;  // of the data files
  const char* media_type;
  const char* how_to_load;
};

Contents contents_of(const std::string& format, dataset::Storage storage) {
  if (format == "lerobot") {
    return {"data/*/*.parquet", "application/x-parquet", "LeRobotDataset(NAME, root=FOLDER)"};
  }
  if (format == "zarr") {
    return {"replay.zarr/**", "application/octet-stream", "zarr.open(\"replay.zarr\")"};
  }
  if (format == "robomimic") {
    return {"demos.hdf5", "application/x-hdf5", "SequenceDataset(\"demos.hdf5\", ...)"};
  }
  if (format == "minari") {
    return {"data/main_data.hdf5", "application/x-hdf5", "minari.MinariDataset(\"data\")"};
  }
  const bool is_tar = storage.container == dataset::Container::kTar;
  return {is_tar ? "release/data/*.tar" : "release/data/*.h5",
          is_tar ? "application/x-tar" : "application/x-hdf5", "demoforge.open(\"release\")"};
}

Json croissant_context() {
  Json context = {{"@language", "en"},
                  {"@vocab", "https://schema.org/"},
                  {"sc", "https://schema.org/"},
                  {"cr", "http://mlcommons.org/croissant/"},
                  {"dct", "http://purl.org/dc/terms/"},
                  {"conformsTo", "dct:conformsTo"},
                  {"dataType", {{"@id", "cr:dataType"}, {"@type", "@vocab"}}}};
  for (const std::string term :
       {"column", "extract", "field", "fileObject", "includes", "key", "recordSet", "source"}) {
    context[term] = "cr:" + term;
  }
  return context;
}

Json describe_in_croissant(const Json& card, const std::string& summary, const Contents& contents,
                           const StoredFile& index) {
  Json fields = Json::array();
  for (const auto& [name, type] :
       {std::pair{"key", "sc:Text"}, {"steps", "sc:Integer"}, {"success", "sc:Boolean"}}) {
    fields.push_back(
        {{"@type", "cr:Field"},
         {"@id", fmt::format("episodes/{}", name)},
         {"dataType", type},
         {"source", {{"fileObject", {{"@id", "index"}}}, {"extract", {{"column", name}}}}}});
  }
  Json description = {
      {"@context", croissant_context()},
      {"@type", "sc:Dataset"},
      {"conformsTo", "http://mlcommons.org/croissant/1.1"},
      {"name", card["name"]},
      {"description", summary},
      {"distribution",
       {{{"@type", "cr:FileObject"},
         {"@id", "index"},
         {"contentUrl", index.name()},
         {"encodingFormat", "application/jsonlines"},
         {"sha256", index.sha256()}},
        {{"@type", "cr:FileSet"},
         {"@id", "data"},
         {"includes", contents.pattern},
         {"encodingFormat", contents.media_type}}}},
      {"recordSet",
       Json::array({{{"@type", "cr:RecordSet"}, {"@id", "episodes"}, {"field", fields}}})}};
  if (card["licence"] != "") description["license"] = card["licence"];
  if (card["url"] != "") description["url"] = card["url"];
  // The card takes any text. Croissant's readers would have to guess at 04/03/2026.
  if (!Schema({{"type", "string"}, {"pattern", R"(^\d{4}(-\d\d){0,2}(T.*)?$)"}})
           .find_fault(card["date"])) {
    description["datePublished"] = card["date"];
  }
  if (card["creator"] != "") {
    description["creator"] = {{"@type", "sc:Organization"}, {"name", card["creator"]}};
  }
  return description;
}

}  // namespace

void write_hub_card(const dataset::Release& release, const std::string& format,
                    const std::string& index, const fs::path& folder) {
  const Json& manifest = release.manifest();
  Json card = manifest["release"];
  if (card["name"] == "") card["name"] = release.task().name();
  const Contents contents = contents_of(format, release.storage());
  const std::string summary =
      fmt::format("{} episodes of the task {}, from the Demoforge release with content SHA-256 {}.",
                  manifest["totals"]["episodes"].dump(), release.task().name(),
                  manifest["totals"]["content_sha256"].get<std::string>());
  write_file(
      folder / "croissant.json",
      describe_in_croissant(card, summary, contents, StoredFile(folder, index)).dump(1) + "\n");

  // The Hub previews Parquet and WebDataset; for the other formats it gets the index.
  const bool previews = format == "lerobot" || std::string_view(contents.pattern).ends_with(".tar");
  Json header = {
      {"pretty_name", card["name"]},
      {"task_categories", {"robotics"}},
      {"tags", Json::array({"demoforge", format == "lerobot" ? "LeRobot" : release.task().name()})},
      {"configs", Json::array({{{"config_name", "default"},
                                {"data_files", previews ? contents.pattern : index}}})}};
  if (card["licence"] != "") header["license"] = ascii_lower(card["licence"].get<std::string>());
  std::string text = "---\n";
  for (const auto& line : header.items()) {
    text += fmt::format("{}: {}\n", line.key(), line.value().dump(-1, ' ', true));  // JSON is YAML
  }
  text += fmt::format(
      "---\n\n# {}\n\n{}\n\n    {}\n\n`{}` has a line for each episode, in order.\n\n"
      "## The release that it comes from\n\n{}",
      dataset::as_plain_text(card["name"]), dataset::as_plain_text(summary), contents.how_to_load,
      index, release.task().description());
  write_file(folder / dataset::kCardName, text);
}

}  // namespace demoforge::exports
