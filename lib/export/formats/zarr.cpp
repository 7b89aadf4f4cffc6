#include <fmt/format.h>

#include <fstream>
#include <mutex>
#include <utility>

#include "demoforge/core/error.h"
#include "demoforge/export/formats/sink.h"
#include "demoforge/push/observation.h"

// Zarr version 2, as the replay buffer of Diffusion Policy.
namespace demoforge::exports {
namespace {

using dataset::Array;

constexpr size_t kKeypoints = 9;

// The export is synced as a whole, which is far faster than chunk by chunk.
void write_plainly(const fs::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents).flush()) throw Error("{}: cannot be written", path.string());
}

// Chunks span episodes, so they fill in the ordered step. Whichever worker is free then stores
// them.
class FullChunks {
 public:
  void add(fs::path path, Bytes rows) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace_back(std::move(path), std::move(rows));
  }

  // One at a time, so that other workers can take their share.
  void store() {
    for (std::unique_lock lock(mutex_); !waiting_.empty(); lock.lock()) {
      const auto [path, rows] = std::move(waiting_.back());
      waiting_.pop_back();
      lock.unlock();
      Bytes stream;
      append_compressed(stream, dataset::Codec::kZlib, rows);
      write_plainly(path, as_text(stream));
    }
  }

 private:
  std::mutex mutex_;
  std::vector<std::pair<fs::path, Bytes>> waiting_;
};

// Grows along its first dimension.
class ZarrArray {
 public:
  ZarrArray(fs::path folder, std::string_view type, std::vector<uint64_t> shape, size_t row_bytes)
      : folder_(std::move(folder)),
        type_(type),
        shape_(std::move(shape)),
        row_bytes_(row_bytes),
        chunk_bytes_(std::max<size_t>(kMiB / row_bytes, 1) * row_bytes) {
    shape_[0] = 0;
    fs::create_directories(folder_);
  }

  uint64_t rows() const { return shape_[0]; }

  void add(ByteView rows, FullChunks& full) {
    shape_[0] += rows.size() / row_bytes_;
    while (!rows.empty()) {
      const size_t taken = std::min(rows.size(), chunk_bytes_ - pending_.size());
      pending_.reserve(chunk_bytes_);
      append(pending_, rows.first(taken));
      rows = rows.subspan(taken);
      if (pending_.size() == chunk_bytes_) close_chunk(full);
    }
  }

  void finish(FullChunks& full) {
    if (!pending_.empty()) close_chunk(full);
    std::vector<uint64_t> chunks = shape_;
    chunks[0] = chunk_bytes_ / row_bytes_;
    const Json description = {{"zarr_format", 2},
                              {"shape", shape_},
                              {"chunks", chunks},
                              {"dtype", type_},
                              {"compressor", {{"id", "zlib"}, {"level", 1}}},
                              {"fill_value", nullptr},
                              {"filters", nullptr},
                              {"order", "C"}};
    write_plainly(folder_ / ".zarray", description.dump(1));
  }

 private:
  void close_chunk(FullChunks& full) {
    pending_.resize(chunk_bytes_, 0);
    std::string name = std::to_string(chunks_closed_++);
    for (size_t axis = 1; axis < shape_.size(); ++axis) name += ".0";
    full.add(folder_ / name, std::exchange(pending_, {}));
  }

  fs::path folder_;
  std::string type_;
  std::vector<uint64_t> shape_;
  size_t row_bytes_, chunk_bytes_;
  Bytes pending_;
  size_t chunks_closed_ = 0;
};

// Corners of the outline, spread evenly among them all.
Array keypoints_of(const Trajectory& trajectory) {
  std::vector<Vec2> corners;
  for (const glyph::Ring& ring : trajectory.shape->body.rings) {
    corners.insert(corners.end(), ring.points.begin(), ring.points.end());
  }
  Array keypoints = Array::allocate({dataset::Dtype::kFloat32, {trajectory.steps, kKeypoints, 2}});
  float* out = keypoints.values<float>().data();
  for (const auto& [x, y, angle] :
       trajectory.at("object_pose").values<std::array<float, 3>>().first(trajectory.steps)) {
    const Frame frame({{x, y}, angle});
    for (size_t i = 0; i < kKeypoints; ++i) {
      const Vec2 point = frame.to_world(corners[i * corners.size() / kKeypoints]);
      *out++ = static_cast<float>(point.x);
      *out++ = static_cast<float>(point.y);
    }
  }
  return keypoints;
}

class ZarrSink final : public Sink {
 public:
  explicit ZarrSink(const Destination& destination)
      : root_(destination.folder / "replay.zarr"),
        has_frames_(destination.image_size > 0),
        ends_(root_ / "meta/episode_ends", "<i8", {0}, sizeof steps_) {}

  std::function<void()> prepare(std::shared_ptr<const Trajectory> trajectory) override {
    full_.store();
    std::map<std::string, Array> arrays = {{"action", trajectory->rows("actions")},
                                           {"reward", trajectory->rows("rewards")}};
    if (trajectory->data.arrays.contains("labels")) arrays["label"] = trajectory->rows("labels");
    if (has_frames_) {
      arrays["img"] = trajectory->rows("pixels");
      arrays["state"] = trajectory->rows("agent_pos");
      arrays["privileged"] = trajectory->joined({"object_pose", "goal_pose"});
    } else {
      arrays["state"] = trajectory->joined({"agent_pos", "object_pose", "goal_pose"});
      if (trajectory->shape) arrays["keypoint"] = keypoints_of(*trajectory);
    }
    return [this, steps = trajectory->steps, arrays = std::move(arrays)] {
      for (const auto& [name, array] : arrays) {
        arrays_
            .try_emplace(name, root_ / "data" / name, numpy_name(array.layout.dtype),
                         array.layout.shape, array.bytes.size() / steps)
            .first->second.add(array.bytes, full_);
      }
      steps_ += steps;
      ends_.add(bytes_of_one(steps_), full_);
    };
  }

  void finish() override {
    for (auto& array : arrays_) array.second.finish(full_);
    ends_.finish(full_);
    full_.store();
    // Imported episodes have no keypoints, and every array must span all steps.
    for (const auto& [name, array] : arrays_) {
      if (array.rows() != steps_) fs::remove_all(root_ / "data" / name);
    }
    for (const char* group : {".", "data", "meta"}) {
      write_plainly(root_ / group / ".zgroup", R"({"zarr_format": 2})");
    }
  }

 private:
  fs::path root_;
  bool has_frames_;
  uint64_t steps_ = 0;
  ZarrArray ends_;
  std::map<std::string, ZarrArray> arrays_;
  FullChunks full_;
};

}  // namespace

std::unique_ptr<Sink> make_zarr_sink(const Destination& destination) {
  return std::make_unique<ZarrSink>(destination);
}

}  // namespace demoforge::exports
