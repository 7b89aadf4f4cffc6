#include <dlfcn.h>

#include "demoforge/glyph/font_lock.h"
#include "demoforge/tasks/registry.h"
#include "lerobot_sink.h"
#include "program.h"
#include "support.h"

namespace demoforge::python {
namespace {

// As the bytes that the system gave.
std::vector<std::string> encode_arguments(nb::handle arguments) {
  std::vector<std::string> encoded;
  for (const nb::handle argument : arguments) {
    const nb::bytes bytes(nb::module_::import_("os").attr("fsencode")(argument));
    encoded.emplace_back(bytes.c_str(), bytes.size());
  }
  return encoded;
}

int run_as_program() {
  std::vector<std::string> arguments = encode_arguments(nb::module_::import_("sys").attr("argv"));
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  const nb::gil_scoped_release released;
  return tools::run_demoforge(static_cast<int>(arguments.size()), argv.data(), make_lerobot_sink);
}

std::string run_in_process(const nb::list& given) {
  const std::vector<std::string> arguments = encode_arguments(given);
  tools::Report report;
  run_interruptibly([&] {
    report = tools::run_command(arguments, tools::main_commands(),
                                {.tasks = all_tasks(), .make_lerobot_sink = make_lerobot_sink});
  });
  if (report.json.is_null()) report.json = {{"text", report.text}};
  return report.json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

void bind_commands(nb::module_& module) {
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&bind_commands), &own);
  glyph::set_bundled_font_folder(fs::absolute(own.dli_fname).parent_path() / "demoforge/fonts");
  module.def("main", run_as_program);
  module.def("run", run_in_process);
}

}  // namespace demoforge::python
