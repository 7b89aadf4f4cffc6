#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "demoforge/core/json_fwd.h"

namespace demoforge {

// A JSON Schema. Any thread may use it.
class Schema {
 public:
  explicit Schema(const Json& document);
  ~Schema();

  // schemas/NAME.schema.json, with its references to other files filled in.
  static Json load(std::string_view name);

  const Json& document() const;

  // The first fault, as "key: cause".
  std::optional<std::string> find_fault(const Json& value) const;

  // Throws DataError, naming `source`, at the first fault.
  void require(const Json& value, std::string_view source) const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

// The schema of a member of an object, or null if the object may not have that member.
const Json* member_schema(const Json& object_schema, const std::string& name);

bool allows_type(const Json& schema, std::string_view type);

}  // namespace demoforge
