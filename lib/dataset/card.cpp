#include "demoforge/dataset/card.h"

#include <fmt/ranges.h>

#include "demoforge/core/text.h"
#include "demoforge/dataset/manifest.h"

namespace demoforge::dataset {
namespace {

// An indented block has no closing mark that its contents could imitate.
std::string as_code_block(const Json& value) {
  std::string block;
  for (const std::string& line : split(value.dump(2), '\n')) block += "    " + line + "\n";
  return block;
}

std::string format_facts(const Json& manifest) {
  std::string table = "| | |\n|---|---|\n";
  const auto add = [&](std::string_view label, const Json& value) {
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (!text.empty()) table += fmt::format("| {} | {} |\n", label, as_plain_text(text));
  };
  for (const char* key : {"creator", "licence", "url", "date"}) add(key, manifest["release"][key]);
  for (const char* key : {"episodes", "successes", "attempts", "steps"}) {
    add(key, manifest["totals"][key]);
  }
  for (const char* key : {"format", "compression"}) add(key, manifest["output"][key]);
  add("content SHA-256", manifest["totals"]["content_sha256"]);
  if (!manifest["gaps"].empty()) add("gaps (listed in the manifest)", manifest["gaps"].size());
  if (manifest.contains("part")) {
    add("incomplete: holds parts", fmt::format("{} of {}", manifest["part"]["indices"].dump(),
                                               manifest["part"]["count"].dump()));
  }
  for (const Json& parent : manifest.value("parents", Json::array())) {
    add("taken from", fmt::format("{} {}", parent["name"].get<std::string>(),
                                  parent["content_sha256"].get<std::string>()));
  }
  return table;
}

}  // namespace

std::string as_plain_text(const std::string& text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>#|&~!$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string format_card(const Json& manifest, const Task& task) {
  const std::string name = manifest["release"]["name"];
  const bool tar = Storage::from(manifest["output"]).container == Container::kTar;
  return fmt::format(
      "# {}\n\n{}\n{}\n## Files\n\n"
      "`episodes.jsonl` has a line for each episode, with its shard and member. {}{}\n\n"
      "## Checking it\n\n"
      "    sha256sum -c SHA256SUMS            # the files are whole\n"
      "    demoforge audit .                  # every episode replays from its actions\n"
      "{}\n## What generated it\n\n{}",
      name.empty() ? "A " + task.name() + " dataset" : as_plain_text(name), task.description(),
      format_facts(manifest),
      tar ? "The shards in `data/` are WebDataset TAR files of NPZ members."
          : "The shards in `data/` are HDF5 files with a group for each episode.",
      manifest["output"]["compression"] == "zstd"
          ? " They are compressed with zstd, which needs Python 3.14 for NPZ, or hdf5plugin."
          : "",
      manifest.contains("pipeline")
          ? "    demoforge reproduce manifest.json  # the pipeline gives these bytes\n"
          : "",
      as_code_block(manifest.contains("pipeline") ? manifest["pipeline"] : manifest["origins"]));
}

}  // namespace demoforge::dataset
