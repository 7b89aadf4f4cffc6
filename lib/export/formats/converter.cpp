#include "demoforge/export/formats/converter.h"

#include "demoforge/core/error.h"
#include "demoforge/core/parallel.h"
#include "demoforge/push/checks.h"
#include "demoforge/push/renderer.h"
#include "demoforge/push/windows.h"

namespace demoforge::exports {
namespace {

using dataset::Array;
using dataset::Dtype;
using dataset::Row;

constexpr uint64_t kFrameBytesAtOnce = 512 * kMiB;  // over all workers

Array columns_of(const push::Record& record, size_t first, size_t count) {
  Array array = {{Dtype::kFloat32, {record.steps() + 1, count}}};
  for (size_t step = 0; step <= record.steps(); ++step) {
    const push::Observation& row =
        step < record.steps() ? record.observations[step] : record.next_observations.back();
    append(array.bytes, bytes_of_one(row).subspan(first * sizeof(float), count * sizeof(float)));
  }
  return array;
}

// The stored frames, if they are of that size, and always the last one drawn.
Array frames_of(const push::Record& record, const push::Shape& shape, int size) {
  const auto side = static_cast<uint64_t>(size);
  Array frames = Array::allocate({Dtype::kUint8, {record.steps() + 1, side, side, 3}});
  push::Renderer renderer(shape.body, record.rules.physics.pusher_radius_px, size);
  for (size_t step = 0; step <= record.steps(); ++step) {
    const auto frame =
        std::span(frames.bytes).subspan(step * renderer.frame_bytes(), renderer.frame_bytes());
    if (step == record.steps()) {
      renderer.draw(record.next_observations.back(), frame);
    } else if (record.image_size == size) {
      std::ranges::copy(record.frame(step), frame.begin());
    } else {
      renderer.draw(record.observations[step], frame);
    }
  }
  return frames;
}

}  // namespace

Converter::Converter(const dataset::Release& release, const std::string& inputs,
                     const fs::path& folder, const std::string& name)
    : release_(release), rows_(release.rows()), bodies_(release.asset_reader()) {
  if (rows_.empty()) throw InputError("{}: holds no episode", release.folder().string());
  const dataset::Episode first = release.read(rows_.front());
  const push::Record record(first);
  const int stored_size = record.image_size;
  const bool by_image = inputs.empty() ? stored_size > 0 : inputs == "image";
  destination_ = {folder, name,
                  by_image ? (stored_size > 0 ? stored_size : push::kDefaultImageSize) : 0,
                  record.metadata["rules"], push::has_labels(release)};
}

void Converter::write(Sink& sink, const Execution& execution) const {
  const fs::path extras = destination_.folder / kExtrasFolder;
  fs::create_directories(extras / "bodies");
  for (const auto& [path, text] : release_.assets()) write_file(extras / path, text);
  PendingFile index(extras / dataset::kIndexName, extras);

  const uint64_t side = destination_.image_size;
  const uint64_t most_bytes = 3 * side * side * std::ranges::max(rows_, {}, &Row::steps).steps;
  const uint64_t workers =
      std::clamp<uint64_t>(kFrameBytesAtOnce / (most_bytes + 1), 1, execution.workers);
  Progress progress("exporting", rows_.size(), execution.show_progress);
  parallel_in_order(rows_.size(), static_cast<int>(workers), [&](size_t i) {
    const auto trajectory = std::make_shared<Trajectory>(read(i));
    return [&, line = trajectory->data.metadata.dump() + "\n", commit = sink.prepare(trajectory)] {
      commit();
      index.write(as_bytes(line));
      progress.advance();
    };
  });
  sink.finish();
  index.commit();
}

Trajectory Converter::read(size_t index) const {
  const Row& row = rows_[index];
  const dataset::Episode episode =
      release_.read(row, destination_.image_size > 0 ? "" : push::kImagesName);
  const push::Record record(episode);
  push::require_safe(record);
  Trajectory trajectory = {index, record.steps(), {.metadata = episode.metadata}};
  if (record.metadata.contains("body")) trajectory.shape = bodies_.get(record.metadata["body"]);
  std::map<std::string, Array>& arrays = trajectory.data.arrays;
  arrays = {{"agent_pos", columns_of(record, 0, 2)},
            {"object_pose", columns_of(record, 2, 3)},
            {"goal_pose", columns_of(record, 5, 3)}};
  for (const char* name : {"actions", "rewards", "terminated", "truncated"}) {
    arrays[name] = episode.arrays.at(name);
  }
  if (destination_.has_labels) {
    arrays["labels"] = episode.arrays.at(record.labels.empty() ? "actions" : "labels");
  }
  if (destination_.image_size > 0) {
    if (!trajectory.shape) {
      throw InputError("{}: an imported episode's last frame cannot be drawn; use --inputs state",
                       row.key);
    }
    arrays["pixels"] = frames_of(record, *trajectory.shape, destination_.image_size);
  }
  trajectory.data.metadata["steps"] = record.steps();
  trajectory.data.metadata["final_observation"] =
      std::bit_cast<std::array<float, 8>>(record.next_observations.back());
  return trajectory;
}

}  // namespace demoforge::exports
