#include <future>

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/resources.h"
#include "demoforge/core/text.h"
#include "support.h"

namespace demoforge::python {

nb::object to_numpy(dataset::Array array) {
  static const std::array kTypes = {nb::dtype<bool>(), nb::dtype<uint8_t>(), nb::dtype<float>(),
                                    nb::dtype<double>()};
  auto* owned = new dataset::Array(std::move(array));
  const nb::capsule owner(owned,
                          [](void* held) noexcept { delete static_cast<dataset::Array*>(held); });
  const dataset::Layout& layout = owned->layout;
  return nb::cast(nb::ndarray<nb::numpy>(owned->bytes.data(), layout.shape.size(),
                                         layout.shape.data(), owner, nullptr,
                                         kTypes[static_cast<size_t>(layout.dtype)]));
}

nb::dict to_numpy(std::map<std::string, dataset::Array> arrays) {
  nb::dict converted;
  for (auto& item : arrays)
    converted[printable(item.first).c_str()] = to_numpy(std::move(item.second));
  return converted;
}

Json parse_argument(const std::string& text) try {
  return parse_json(text, "the options");
} catch (const DataError& error) {
  throw InputError("{}", error.what());
}

void run_interruptibly(const std::function<void()>& work) {
  std::future<void> done = std::async(std::launch::async, work);
  bool interrupted = false;
  const auto is_over = [&] {
    const nb::gil_scoped_release released;
    return done.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
  };
  while (!is_over()) {
    if (interrupted || PyErr_CheckSignals() == 0) continue;
    interrupted = true;
    request_interrupt();
  }
  if (interrupted) {
    withdraw_interrupt();
    throw nb::python_error();
  }
  done.get();
}

}  // namespace demoforge::python

NB_MODULE(_demoforge, module) {
  using namespace demoforge;
  using namespace demoforge::python;
  // The last one registered is tried first.
  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  const nb::exception<DataError> data_error(module, "DataError", error);
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Interrupted&) {  // by a Ctrl-C that another thread took
      PyErr_SetNone(PyExc_KeyboardInterrupt);
    }
  });
  nb::set_leak_warnings(false);
  module.def("version", [] { return std::string(tool_version()); });
  module.def("default_workers", default_workers);
  bind_commands(module);
  bind_releases(module);
  bind_push(module);
  bind_carry(module);
  bind_shelf(module);
}
