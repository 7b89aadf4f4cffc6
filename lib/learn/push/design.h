#pragma once

#include "demoforge/core/json.h"
#include "demoforge/learn/push/encoding.h"
#include "demoforge/learn/push/networks.h"
#include "demoforge/push/trials.h"

namespace demoforge::learn {

// What follows from a recipe's [model] and the characters in its data.
class Design {
 public:
  Design(const Json& model_table, std::u32string characters);

  const Encoding& encoding() const { return *encoding_; }
  const NetworkShape& shape() const { return shape_; }
  bool is_mixture() const { return shape_.kind == "mixture"; }
  bool uses_outline() const { return shape_.alphabet_size == 0; }
  // How many actions a query gives, and how many of them are carried out.
  size_t predicted_steps() const { return is_mixture() || shape_.kind == "bc" ? 1 : kChunkSteps; }
  size_t executed_steps() const { return std::min<size_t>(predicted_steps(), 4); }

  push::Repertoire repertoire(Json rules, dataset::Assets bodies) const;
  // Its place in the alphabet. Throws InputError for one that the policy does not know.
  int letter_of(char32_t character) const;

 private:
  std::u32string characters_;
  std::u32string alphabet_;  // A-Z and a-z, as published, and then the other characters
  std::unique_ptr<Encoding> encoding_;
  NetworkShape shape_;
};

}  // namespace demoforge::learn
