#include "commands.h"
#include "demoforge/core/error.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/audit.h"
#include "demoforge/export/film.h"
#include "demoforge/export/report.h"
#include "demoforge/push/renderer.h"
#include "filter.h"

namespace demoforge::tools {
namespace {

using dataset::Row;

constexpr int64_t kMaxPictured = 64;

struct Options {
  std::string folder;
  std::string file;
  Filter filter;
  std::vector<std::string> keys;
  int64_t sample = 1000;
  int64_t count = 8;
  int64_t size = 192;
  int64_t seed = 0;
};

std::vector<Row> choose_rows(const dataset::Release& release, const Options& options) {
  const auto matches = options.filter.compile();
  std::vector<Row> rows;
  std::vector<dataset::Fault> unreadable;  // a damaged release is worth looking at too
  release.for_each_row(
      [&](Row row) {
        const bool named = options.keys.empty() || std::ranges::count(options.keys, row.key) > 0;
        if (named && matches(row.to_json())) rows.push_back(std::move(row));
      },
      unreadable);
  for (const std::string& key : options.keys) {
    if (std::ranges::count(rows, key, &Row::key) == 0)
      throw InputError("--key {}: no such episode", key);
  }
  if (rows.empty()) throw InputError("{}: no episode is selected", options.folder);
  return rows;
}

Report run(const Options& options, const Context& context) {
  const std::string kind = ascii_lower(fs::path(options.file).extension().string());
  if (kind != ".html" && kind != ".gif" && kind != ".png") {
    throw InputError("{}: expected a name that ends in .html, .gif or .png", options.file);
  }
  const dataset::Release release(options.folder, context.tasks);
  if (kind != ".html" && release.task().name() != "push") {
    throw InputError("{}: only pushing has films and contact sheets; ask for .html", options.file);
  }
  if (kind != ".html" && std::ssize(options.keys) > kMaxPictured) {
    throw InputError("--key: a picture holds at most {} episodes", kMaxPictured);
  }
  std::vector<Row> rows = choose_rows(release, options);
  if (kind == ".html") {
    const dataset::Audit audit =
        dataset::audit(release, {context.execution, static_cast<size_t>(options.sample),
                                 static_cast<uint64_t>(options.seed)});
    write_file(options.file,
               exports::format_report(release, rows, audit.to_json(), context.execution.workers));
  } else {
    const size_t count = options.keys.empty() ? options.count : kMaxPictured;
    std::vector<Row> chosen;
    for (const size_t i : sample_rows(rows, count, options.seed)) chosen.push_back(rows[i]);
    rows = std::move(chosen);
    const auto format = kind == ".gif" ? exports::format_gif : exports::format_contact_sheet;
    write_file(options.file, format(release, rows, static_cast<int>(options.size)));
  }
  const uint64_t bytes = fs::file_size(options.file);
  return {{{"file", options.file}, {"episodes", rows.size()}, {"bytes", bytes}},
          fmt::format("{}: {} episodes, {}\n", options.file, rows.size(),
                      format_bytes(static_cast<double>(bytes)))};
}

}  // namespace

Action define_view(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("release", options->folder, "The release's folder");
  arguments.required("-o,--output", options->file,
                     "A report (.html), a film (.gif) or a contact sheet (.png)");
  options->filter.declare(arguments);
  arguments.option("--key", options->keys, "Only this episode; may be repeated");
  arguments.number("--sample", options->sample, 0, dataset::kMaxEpisodes,
                   "Episodes that a report replays: 1000");
  arguments.number("--count", options->count, 1, kMaxPictured, "Episodes in a picture: 8");
  arguments.number("--size", options->size, 16, push::kMaxImageSize,
                   "Pixels a side of each frame: 192");
  arguments.number("--seed", options->seed, 0, INT64_MAX, "Chooses those episodes");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
