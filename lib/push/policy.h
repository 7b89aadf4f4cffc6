#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "demoforge/push/observation.h"
#include "demoforge/push/start.h"

namespace demoforge::push {

// A trained network, as generation sees it. Any thread may use it.
class Policy {
 public:
  using Actor = std::function<Action(const Observation&)>;

  virtual ~Policy() = default;
  virtual std::string weights_sha256() const = 0;
  // Throws InputError if the policy cannot push this character.
  virtual void require_character(char32_t character) const = 0;
  // For one episode. Refers to the policy and to `shape`.
  virtual Actor actor(const Shape& shape, uint64_t seed) const = 0;
};

// Opens a training run. Only the trainer's binary has one.
using PolicyLoader = std::function<std::unique_ptr<Policy>(const std::filesystem::path& run)>;

}  // namespace demoforge::push
