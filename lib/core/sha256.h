#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "demoforge/core/bytes.h"

namespace demoforge {

class Sha256 {
 public:
  Sha256();
  ~Sha256();

  Sha256& add(ByteView bytes);
  Sha256& add(std::string_view text) { return add(as_bytes(text)); }
  // Ends the hash.
  std::string hex();

 private:
  struct Context;
  std::unique_ptr<Context> context_;
};

inline std::string sha256(std::string_view text) {
  return Sha256().add(text).hex();
}

}  // namespace demoforge
