#include "demoforge/core/settings.h"

#include <toml++/toml.h>

#include <cmath>
#include <sstream>

#include "demoforge/core/error.h"
#include "demoforge/core/files.h"
#include "demoforge/core/json.h"
#include "demoforge/core/resources.h"
#include "demoforge/core/text.h"

namespace demoforge {
namespace {

constexpr uint64_t kMaxSettingsBytes = kMiB;
constexpr int kMaxKeyDepth = 1000;

Json convert(const toml::node& node, const std::string& source, const std::string& key, int depth) {
  if (depth > kMaxNesting) throw InputError("{}: nested over {} deep", source, kMaxNesting);
  if (const toml::table* table = node.as_table()) {
    Json object = Json::object();
    for (const auto& [spelling, child] : *table) {
      const std::string name = ascii_lower(spelling.str());
      if (object.contains(name)) {
        throw InputError("{}: {}: given twice, in different case", source, dotted(key, name));
      }
      object[name] = convert(child, source, dotted(key, name), depth + 1);
    }
    return object;
  }
  if (const toml::array* array = node.as_array()) {
    Json list = Json::array();
    for (const toml::node& child : *array) list.push_back(convert(child, source, key, depth + 1));
    return list;
  }
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* number = node.as_floating_point()) {
    if (!std::isfinite(number->get())) throw InputError("{}: {}: not a finite number", source, key);
    return number->get();
  }
  std::ostringstream date;
  date << toml::node_view<const toml::node>(node);
  return date.str();
}

// toml++ limits nested values, but recurses without limit over the parts of a dotted key.
void refuse_deep_keys(std::string_view text, const std::string& source) {
  int parts = 0;
  for (const char c : text) {
    if (c == '\n' || c == ',') parts = 0;
    if (c == '.' && ++parts > kMaxKeyDepth) {
      throw InputError("{}: nested over {} deep", source, kMaxNesting);
    }
  }
}

Json parse_override(const std::string& text, const Json& schema, const std::string& source) {
  const bool wants_text = allows_type(schema, "string") || schema.contains("enum");
  Json value;
  try {
    value = parse_toml("value = " + text, source).at("value");
  } catch (const InputError&) {
    if (wants_text) return text;
    throw InputError("{}: '{}' is not a TOML value, such as 0.5, true or [0, 90]", source,
                     shorten(text));
  }
  const bool fits = value.is_string() || (value.is_array() && allows_type(schema, "array")) ||
                    (value.is_number() && allows_type(schema, "integer"));
  return wants_text && !fits ? Json(text) : value;
}

// A shell leaves the tilde alone in KEY=~/file, and no shell sees a pipeline.
void expand_home(Json& value) {
  const char* home = std::getenv("HOME");
  for (Json& item : value) {  // a lone value is a list of one
    if (home == nullptr || !item.is_string()) continue;
    const std::string text = item;
    if (text.starts_with("~/")) item = home + text.substr(1);
  }
}

void normalize(Json& value, const Json& schema) {
  if (schema.value("x-path", false)) expand_home(value);
  if (value.is_object()) {
    const Json properties = schema.value("properties", Json::object());
    for (const auto& item : properties.items()) {
      if (item.value().contains("default")) value.emplace(item.key(), item.value()["default"]);
    }
    for (const auto& item : value.items()) {
      if (const Json* member = member_schema(schema, item.key())) normalize(item.value(), *member);
    }
  } else if (value.is_array() && schema.contains("items")) {
    for (Json& item : value) normalize(item, schema["items"]);
  } else if (value.is_string() && schema.contains("enum")) {
    value = ascii_lower(value.get<std::string>());
  } else if (value.is_number() && allows_type(schema, "number")) {
    value = value.get<double>() + 0.0;  // the sum turns -0 into 0
  } else if (value.is_number_float() && allows_type(schema, "integer")) {
    const double number = value;
    if (std::abs(number) < 0x1p53 && number == std::floor(number)) value = std::llround(number);
  }
}

// Text without a dot or a slash is left alone unless it exists, since it may be a built-in name.
void anchor_paths(Json& value) {
  expand_home(value);
  for (Json& item : value) {
    if (!item.is_string()) continue;
    const std::string text = item;
    if (text.find_first_of("./") != std::string::npos || fs::exists(text)) {
      item = fs::absolute(text).string();
    }
  }
}

void apply_override(Json& settings, std::string_view assignment, const Json& schema) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError("--set {}: expected KEY=VALUE", shorten(assignment));
  }
  decode_utf8(assignment);
  const std::string key = ascii_lower(assignment.substr(0, equals));
  const std::string source = "--set " + shorten(key);
  const std::vector<std::string> names = split(key, '.');
  if (names.size() > kMaxNesting) throw InputError("{}: nested over {} deep", source, kMaxNesting);

  // An unknown key is stored as text, for validation to name.
  const Json text_schema = {{"type", "string"}};
  const Json* key_schema = &schema;
  Json* slot = &settings;
  for (const std::string& name : names) {
    if (!slot->is_object() && !slot->is_null()) {
      throw InputError("{}: what comes before '{}' is not a table", source, name);
    }
    key_schema = member_schema(*key_schema, name);
    if (key_schema == nullptr) key_schema = &text_schema;
    slot = &(*slot)[name];
  }
  *slot = parse_override(std::string(assignment.substr(equals + 1)), *key_schema, source);
  if (key_schema->value("x-path", false)) anchor_paths(*slot);
}

}  // namespace

Json parse_toml(std::string_view text, const std::string& source) {
  refuse_deep_keys(text, source);
  try {
    return convert(toml::parse(text), source, "", 0);
  } catch (const toml::parse_error& error) {
    throw InputError("{}: line {}: not valid TOML in UTF-8: {}", source, error.source().begin.line,
                     error.description());
  }
}

Json read_toml(const fs::path& path) {
  return parse_toml(read_input_file(path, kMaxSettingsBytes), path.string());
}

NamedSettings read_named_settings(const std::string& file_or_name,
                                  std::string_view built_in_folder) {
  const fs::path path = file_or_name;
  // A folder of that name is likely the output of an earlier run.
  const bool is_file = fs::exists(path) && !fs::is_directory(path);
  if (is_file || path.has_parent_path() || path.has_extension()) {
    return {read_toml(path), path.parent_path()};
  }
  const std::vector<std::string> names = resource_names(built_in_folder);
  const std::string name = ascii_lower(file_or_name);
  if (std::ranges::find(names, name) == names.end()) {
    throw InputError("{}: neither a file nor built in; the built-in ones are {}", file_or_name,
                     join(names));
  }
  return {parse_toml(resource(fmt::format("{}/{}.toml", built_in_folder, name)), name), {}};
}

void apply_overrides(Json& settings, const std::vector<std::string>& assignments,
                     const Json& schema) {
  for (const std::string& assignment : assignments) apply_override(settings, assignment, schema);
}

Json resolve_settings(Json settings, const Schema& schema, std::string_view source) {
  normalize(settings, schema.document());
  if (const auto fault = schema.find_fault(settings)) throw InputError("{}: {}", source, *fault);
  return settings;
}

Json settings_from(std::string_view schema_name, const std::vector<std::string>& overrides) {
  const Schema schema(Schema::load(schema_name));
  Json settings = Json::object();
  apply_overrides(settings, overrides, schema.document());
  return resolve_settings(settings, schema, "--set");
}

}  // namespace demoforge
