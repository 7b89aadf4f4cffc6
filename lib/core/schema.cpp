#include "demoforge/core/schema.h"

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "demoforge/core/error.h"
#include "demoforge/core/json.h"
#include "demoforge/core/resources.h"
#include "demoforge/core/text.h"

namespace demoforge {
namespace {

using Adapter = valijson::adapters::NlohmannJsonAdapter;

// Replaces each {"$ref": "FILE#/POINTER"} with what it names.
Json inline_references(Json node) {
  if (node.is_object() && node.contains("$ref")) {
    const std::vector<std::string> parts = split(node["$ref"].get<std::string>(), '#');
    const Json file = Json::parse(resource("schemas/" + parts[0]));
    return inline_references(file.at(Json::json_pointer(parts.size() > 1 ? parts[1] : "")));
  }
  if (node.is_structured()) {
    for (Json& child : node) child = inline_references(std::move(child));
  }
  return node;
}

std::string describe_type(const Json& schema, const std::string& type) {
  const auto bounds = [&](const char* low, const char* high, const char* form) {
    if (!schema.contains(low) || !schema.contains(high)) return std::string();
    return fmt::format(fmt::runtime(form), schema[low].dump(), schema[high].dump());
  };
  if (type == "integer") return "a whole number" + bounds("minimum", "maximum", " from {} to {}");
  if (type == "number") return "a number" + bounds("minimum", "maximum", " from {} to {}");
  if (type == "array") return "a list" + bounds("minItems", "maxItems", " of {} to {} items");
  if (type == "boolean") return "true or false";
  if (type == "object") return "a table";
  if (schema.contains("pattern")) return "text matching " + schema["pattern"].get<std::string>();
  return "text" + bounds("minLength", "maxLength", " of {} to {} characters");
}

std::string describe_expected(const Json& schema) {
  std::vector<std::string> choices;
  if (schema.contains("enum")) {
    for (const Json& choice : schema["enum"]) choices.push_back(choice.dump());
  } else if (schema["type"].is_array()) {
    for (const Json& type : schema["type"]) choices.push_back(describe_type(schema, type));
  } else {
    choices.push_back(describe_type(schema, schema["type"]));
  }
  return join(choices, " or ");
}

// Dotted paths of every key under a schema, the top level first.
void collect_keys(const Json& schema, const std::string& table, std::vector<std::string>& keys) {
  const Json properties = schema.value("properties", Json::object());
  for (const auto& item : properties.items()) keys.push_back(dotted(table, item.key()));
  for (const auto& item : properties.items()) {
    collect_keys(item.value(), dotted(table, item.key()), keys);
  }
}

// A key that is spelt right but sits in the wrong table, or else the nearest one in its own table.
std::string suggest_key(const Json& root, const Json& schema, const std::string& table,
                        const std::string& name) {
  std::vector<std::string> keys;
  collect_keys(root, "", keys);
  for (const std::string& key : keys) {
    if (key == name || key.ends_with("." + name)) return key;
  }
  keys.clear();
  for (const auto& item : schema["properties"].items()) keys.push_back(item.key());
  return dotted(table, nearest(name, keys));
}

// Valijson finds where the fault is, but its messages are about schemas, not about the user's file.
std::string describe_fault(const Json& root, const Json& document,
                           const std::vector<std::string>& context) {
  const Json* schema = &root;
  const Json* value = &document;
  std::string key;
  for (size_t i = 1; i < context.size(); ++i) {
    const std::string name = context[i].substr(1, context[i].size() - 2);  // without its brackets
    const bool in_list = value->is_array();
    schema = in_list ? &schema->at("items") : member_schema(*schema, name);
    value = in_list ? &value->at(std::stoul(name)) : &value->at(name);
    key = in_list ? key + context[i] : dotted(key, shorten(name));
  }
  if (value->is_object() && allows_type(*schema, "object")) {
    for (const auto& item : value->items()) {
      if (member_schema(*schema, item.key()) != nullptr) continue;
      return fmt::format("{}: unknown key; did you mean {}?", dotted(key, shorten(item.key())),
                         suggest_key(root, *schema, key, shorten(item.key())));
    }
    for (const std::string name : schema->value("required", Json::array())) {
      if (!value->contains(name)) return dotted(key, name) + ": missing";
    }
  }
  return fmt::format("{}: expected {}, not {}", key.empty() ? "top level" : key,
                     describe_expected(*schema), shorten(value->dump()));
}

}  // namespace

struct Schema::Compiled {
  Json document;
  valijson::Schema schema;
};

Schema::Schema(const Json& document) : compiled_(std::make_unique<Compiled>()) {
  compiled_->document = document;
  valijson::SchemaParser().populateSchema(Adapter(compiled_->document), compiled_->schema);
}

Schema::~Schema() = default;

Json Schema::load(std::string_view name) {
  return inline_references({{"$ref", fmt::format("{}.schema.json", name)}});
}

const Json& Schema::document() const {
  return compiled_->document;
}

std::optional<std::string> Schema::find_fault(const Json& value) const {
  valijson::Validator validator;
  if (validator.validate(compiled_->schema, Adapter(value), nullptr)) return std::nullopt;
  valijson::ValidationResults results;
  validator.validate(compiled_->schema, Adapter(value), &results);
  return describe_fault(document(), value, results.begin()->context);
}

void Schema::require(const Json& value, std::string_view source) const {
  if (const auto fault = find_fault(value)) throw DataError("{}: {}", source, *fault);
}

const Json* member_schema(const Json& object_schema, const std::string& name) {
  static const Json anything = Json::object();
  if (object_schema.contains("properties") && object_schema["properties"].contains(name)) {
    return &object_schema["properties"][name];
  }
  const auto others = object_schema.find("additionalProperties");
  if (others == object_schema.end()) return &anything;
  return others->is_object() ? &*others : nullptr;
}

bool allows_type(const Json& schema, std::string_view type) {
  const Json types = schema.value("type", Json());
  return std::find(types.begin(), types.end(), Json(type)) != types.end();
}

}  // namespace demoforge
