#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <mutex>

#include "demoforge/dataset/episode.h"

// JSON crosses the border as text.
namespace demoforge::python {

namespace nb = nanobind;

template <class T, size_t kDimensions>
using InputArray = nb::ndarray<const T, nb::ndim<kDimensions>, nb::c_contig, nb::device::cpu>;

// NumPy takes over the memory.
nb::object to_numpy(dataset::Array array);
nb::dict to_numpy(std::map<std::string, dataset::Array> arrays);

template <class T>
nb::object copy_to_numpy(std::span<const T> values, dataset::Dtype dtype,
                         std::vector<uint64_t> shape) {
  dataset::Array array = {{dtype, std::move(shape)}};
  append(array.bytes, bytes_of(values));
  return to_numpy(std::move(array));
}

// Throws InputError.
Json parse_argument(const std::string& text);

// Runs work without the GIL. Ctrl-C stops it, and raises KeyboardInterrupt.
void run_interruptibly(const std::function<void()>& work);

// Lets go of the GIL, and keeps other threads off an object meanwhile.
class Exclusively {
 public:
  explicit Exclusively(std::mutex& mutex) : lock_(mutex) {}

 private:
  nb::gil_scoped_release released_;
  std::lock_guard<std::mutex> lock_;
};

void bind_commands(nb::module_& module);
void bind_releases(nb::module_& module);
void bind_push(nb::module_& module);
void bind_carry(nb::module_& module);
void bind_shelf(nb::module_& module);

}  // namespace demoforge::python
