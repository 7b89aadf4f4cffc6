#include <dlfcn.h>

#include "demoforge/core/error.h"
#include "demoforge/export/image_files.h"
#include "demoforge/glyph/font_lock.h"
#include "demoforge/tasks/registry.h"
#include "program.h"
#include "support.h"

namespace demoforge::python {
namespace {

// Gives the episodes, with their frames as PNG files, to demoforge.lerobot_writer.
class LerobotSink final : public exports::Sink {
 public:
  explicit LerobotSink(const exports::Destination& destination)
      : image_size_(destination.image_size) {
    call_python([&] {
      writer_ = nb::module_::import_("demoforge.lerobot_writer")
                    .attr("Writer")(nb::bytes(destination.folder.c_str()), image_size_);
    });
  }
  ~LerobotSink() override {
    const nb::gil_scoped_acquire acquired;
    writer_.reset();
  }

  std::function<void()> prepare(std::shared_ptr<const exports::Trajectory> trajectory) override {
    std::vector<std::string> files;
    std::map<std::string, dataset::Array> arrays;
    for (const auto& [name, array] : trajectory->data.arrays) {
      if (name != "pixels") arrays[name] = trajectory->rows(name);
    }
    if (image_size_ > 0) files = encode_frames(*trajectory, arrays);
    return [this, files = std::move(files), arrays = std::move(arrays),
            letter = trajectory->data.metadata["letter"].get<std::string>()] {
      call_python([&] {
        nb::list frames;
        for (const std::string& file : files) frames.append(nb::bytes(file.data(), file.size()));
        writer_.attr("add")(letter, to_numpy(arrays), frames);
      });
    };
  }

  void finish() override {
    call_python([&] { writer_.attr("finish")(); });
  }

 private:
  template <class Call>
  static void call_python(const Call& call) {
    const nb::gil_scoped_acquire acquired;
    try {
      call();
    } catch (const nb::python_error& error) {
      const std::string cause = nb::str(error.value()).c_str();
      if (!error.matches(PyExc_ImportError)) throw Error("--to lerobot: {}", cause);
      throw InputError("--to lerobot: {}; install demoforge[lerobot]", cause);
    }
  }

  // Also counts each channel's values, for the statistics.
  std::vector<std::string> encode_frames(const exports::Trajectory& trajectory,
                                         std::map<std::string, dataset::Array>& arrays) const {
    std::vector<std::string> files;
    std::array<uint32_t, size_t{3} * 256> counts{};
    const size_t bytes = size_t{3} * image_size_ * image_size_;
    for (size_t step = 0; step < trajectory.steps; ++step) {
      exports::Image image{image_size_, image_size_};
      append(image.pixels, std::span(trajectory.at("pixels").bytes).subspan(step * bytes, bytes));
      for (size_t i = 0; i < bytes; i += 3) {
        for (size_t channel = 0; channel < 3; ++channel)
          ++counts[256 * channel + image.pixels[i + channel]];
      }
      files.push_back(encode_png(image));
      files.back().shrink_to_fit();
    }
    arrays["histogram"] = dataset::Array::allocate({dataset::Dtype::kFloat64, {3, 256}});
    std::ranges::copy(counts, arrays["histogram"].values<double>().begin());
    return files;
  }

  int image_size_;
  nb::object writer_;
};

std::unique_ptr<exports::Sink> make_lerobot_sink(const exports::Destination& destination) {
  return std::make_unique<LerobotSink>(destination);
}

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
