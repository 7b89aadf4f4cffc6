#include "demoforge/core/json.h"

#include <set>

#include "demoforge/core/error.h"
#include "demoforge/core/text.h"

namespace demoforge {
namespace {

// The library's depth callback takes quadratic time on long lists of objects.
bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      i += c == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      if (++depth > kMaxNesting) return true;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return false;
}

void collect_changes(const Json& before, const Json& after, const std::string& key,
                     std::vector<std::string>& changes) {
  if (before == after) return;
  if (!before.is_object() || !after.is_object()) {
    changes.push_back(
        fmt::format("{} ({}, now {})", key, shorten(before.dump()), shorten(after.dump())));
    return;
  }
  std::set<std::string> names;
  for (const auto& item : before.items()) names.insert(item.key());
  for (const auto& item : after.items()) names.insert(item.key());
  for (const std::string& name : names) {
    collect_changes(before.value(name, Json()), after.value(name, Json()), dotted(key, name),
                    changes);
  }
}

}  // namespace

Json parse_json(std::string_view text, std::string_view source) {
  if (nests_too_deeply(text)) throw DataError("{}: nested over {} deep", source, kMaxNesting);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw DataError("{}: not valid JSON: {}", source, shorten(error.what(), 200));
  }
}

std::vector<std::string> describe_changes(const Json& before, const Json& after) {
  std::vector<std::string> changes;
  collect_changes(before, after, "", changes);
  return changes;
}

}  // namespace demoforge
