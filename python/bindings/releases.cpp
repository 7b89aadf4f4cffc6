#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>

#include "demoforge/core/error.h"
#include "demoforge/push/record.h"
#include "demoforge/push/windows.h"
#include "demoforge/tasks/registry.h"
#include "support.h"

namespace demoforge::python {
namespace {

struct OpenRelease {
  explicit OpenRelease(const fs::path& folder)
      : release(folder, all_tasks()), rows(release.rows()) {}

  dataset::Release release;
  std::vector<dataset::Row> rows;
};

nb::tuple read_episode(const OpenRelease& open, size_t index, bool with_images) {
  dataset::Episode episode;
  {
    const nb::gil_scoped_release released;
    episode = open.release.read(open.rows.at(index), with_images ? "" : push::kImagesName);
  }
  return nb::make_tuple(to_numpy(std::move(episode.arrays)), episode.metadata.dump());
}

std::shared_ptr<dataset::Windows> load_windows(const OpenRelease& open,
                                               std::vector<std::string> past, size_t history,
                                               std::vector<std::string> future, size_t horizon,
                                               int image_size, int workers) {
  std::shared_ptr<dataset::Windows> windows;
  run_interruptibly([&] {
    std::optional<dataset::DrawnArray> frames;
    if (open.release.task().name() == "push" && std::erase(past, push::kImagesName) > 0) {
      frames = push::draw_frames(open.release, image_size);
    }
    windows = std::make_shared<dataset::Windows>(
        open.release,
        dataset::WindowShape{
            std::move(past), history, std::move(future), horizon, {{"labels", "actions"}}},
        frames, push::kImagesName, Execution{workers});
  });
  return windows;
}

nb::dict gather(const dataset::Windows& windows, const InputArray<int64_t, 1>& indices,
                int workers) {
  dataset::Episode batch;
  {
    const nb::gil_scoped_release released;
    batch = windows.gather({indices.data(), indices.size()}, workers);
  }
  return to_numpy(std::move(batch.arrays));
}

}  // namespace

void bind_releases(nb::module_& module) {
  nb::class_<dataset::Windows>(module, "Windows")
      .def("__len__", &dataset::Windows::size)
      .def("locate", &dataset::Windows::locate)
      .def("gather", gather);
  nb::class_<OpenRelease>(module, "Release")
      .def(nb::init<const fs::path&>(), nb::call_guard<nb::gil_scoped_release>())
      .def("__len__", [](const OpenRelease& open) { return open.rows.size(); })
      .def("manifest", [](const OpenRelease& open) { return open.release.manifest().dump(); })
      .def("row",
           [](const OpenRelease& open, size_t i) { return open.rows.at(i).to_json().dump(); })
      .def("has_labels", [](const OpenRelease& open) { return push::has_labels(open.release); })
      .def("read", read_episode)
      .def("windows", load_windows);
}

}  // namespace demoforge::python
