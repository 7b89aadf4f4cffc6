#pragma once

#include <memory>

namespace demoforge {

template <auto kRelease>
struct Releaser {
  template <class T>
  void operator()(T* handle) const {
    kRelease(handle);
  }
};

// Owns an object of a C library, as in Owned<FILE, fclose>.
template <class T, auto kRelease>
using Owned = std::unique_ptr<T, Releaser<kRelease>>;

}  // namespace demoforge
