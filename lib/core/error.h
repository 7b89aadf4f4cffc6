#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace demoforge {

// A message for the user. Thrown as such when the work failed, as on a full disk (exit status 1).
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The request is wrong: an option, a setting, a font (exit status 2).
class InputError : public Error {
 public:
  using Error::Error;
};

// Stored data is damaged, or passes a stated limit (exit status 1).
class DataError : public Error {
 public:
  using Error::Error;
};

}  // namespace demoforge
