#include "demoforge/dataset/index.h"

#include "demoforge/core/error.h"
#include "demoforge/core/schema.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {
namespace {

// Pairs each of a row's keys with its field.
template <class AnyRow, class Visit>
void for_each_field(AnyRow& row, const Visit& visit) {
  visit("key", row.key);
  visit("shard", row.shard);
  visit("member", row.member);
  visit("sha256", row.sha256);
  visit("content_sha256", row.content_sha256);
  visit("trajectory", row.trajectory);
  visit("bytes", row.bytes);
  visit("raw_bytes", row.raw_bytes);
  visit("steps", row.steps);
  visit("success", row.success);
  visit("attempts", row.attempts);
  visit("rejections", row.rejections);
}

}  // namespace

void Row::describe(const Episode& episode, const Summary& summary) {
  key = summary.key;
  content_sha256 = episode.content_sha256();
  trajectory = summary.trajectory;
  raw_bytes = episode.raw_bytes();
  steps = summary.steps;
  success = summary.success;
  attempts = summary.attempts;
  columns = summary.columns.dump();
}

void Row::describe(const StoredEpisode& stored, Storage storage) {
  member = storage.member_name(key);
  sha256 = Sha256().add(stored.bytes).hex();
  bytes = stored.bytes.size();
}

Json Row::to_json() const {
  Json line = Json::parse(columns);
  for_each_field(*this, [&](const char* name, const auto& field) { line[name] = field; });
  return line;
}

Row Row::parse(std::string_view line, std::string_view source) {
  static const Schema schema(Schema::load("index-row"));
  Json object = parse_json(line, source);
  schema.require(object, source);
  Row row;
  for_each_field(row, [&](const char* name, auto& field) {
    const auto found = object.find(name);
    found->get_to(field);
    object.erase(found);
  });
  if (!is_plain_path(row.key) || row.key.find_first_of("./") != std::string::npos) {
    throw DataError("{}: key: '{}' is not a plain name", source, shorten(row.key));
  }
  row.columns = object.dump();
  return row;
}

void for_each_line(const StoredFile& file, size_t max_line_bytes, size_t max_lines,
                   const std::function<void(std::string_view, const std::string&)>& visit) {
  size_t number = 0;
  for (uint64_t offset = 0; offset < file.size();) {
    const Bytes block = file.read(offset, std::min(64 * max_line_bytes, file.size() - offset));
    std::string_view rest = as_text(block);
    const bool last_block = offset + block.size() == file.size();
    while (rest.size() > max_line_bytes || (last_block && !rest.empty())) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      const std::string source = fmt::format("{} line {}", file.name(), ++number);
      if (line.size() > max_line_bytes || number > max_lines) {
        throw DataError("{}: past the limit of {} lines of {} bytes", source, max_lines,
                        max_line_bytes);
      }
      visit(line, source);
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    offset += block.size() - rest.size();
  }
}

}  // namespace demoforge::dataset
