#include "lerobot_sink.h"

#include <cstring>

#include "demoforge/core/error.h"
#include "demoforge/export/image_files.h"
#include "support.h"

namespace demoforge::python {
namespace {

using Histogram = std::array<uint32_t, size_t{3} * 256>;  // by channel, then by value

// Most of a frame is runs of one colour, so eight equal pixels are counted at once.
void count_values(ByteView pixels, Histogram& counts) {
  constexpr size_t kRun = 8;
  while (!pixels.empty()) {
    const bool is_run =
        pixels.size() >= 3 * kRun && std::memcmp(&pixels[0], &pixels[3], 3 * (kRun - 1)) == 0;
    const size_t count = is_run ? kRun : 1;
    for (size_t channel = 0; channel < 3; ++channel)
      counts[256 * channel + pixels[channel]] += count;
    pixels = pixels.subspan(3 * count);
  }
}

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
    Histogram counts{};
    const size_t bytes = size_t{3} * image_size_ * image_size_;
    for (size_t step = 0; step < trajectory.steps; ++step) {
      exports::Image image{image_size_, image_size_};
      append(image.pixels, std::span(trajectory.at("pixels").bytes).subspan(step * bytes, bytes));
      count_values(image.pixels, counts);
      files.push_back(encode_png(image));
    }
    arrays["histogram"] = dataset::Array::allocate({dataset::Dtype::kFloat64, {3, 256}});
    std::ranges::copy(counts, arrays["histogram"].values<double>().begin());
    return files;
  }

  int image_size_;
  nb::object writer_;
};

}  // namespace

std::unique_ptr<exports::Sink> make_lerobot_sink(const exports::Destination& destination) {
  return std::make_unique<LerobotSink>(destination);
}

}  // namespace demoforge::python
