#include "demoforge/dataset/storage/containers.h"
#include "demoforge/dataset/storage/hdf5.h"

namespace demoforge::dataset {
namespace {

using hdf5::check;
using hdf5::Handle;

Handle timeless_properties(hid_t kind) {
  Handle properties(H5Pcreate(kind));
  check(H5Pset_obj_track_times(properties, false));
  return properties;
}

void write_text(hid_t group, const std::string& name, ByteView text) {
  const Handle type = hdf5::text_type(text.size());
  Handle dataset(H5Dcreate2(group, name.c_str(), type, Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT,
                            timeless_properties(H5P_DATASET_CREATE), H5P_DEFAULT));
  check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.data()));
  dataset.close();
}

void write_array(hid_t group, const Chunk& chunk, ByteView stream) {
  const std::vector<hsize_t> shape(chunk.layout.shape.begin(), chunk.layout.shape.end());
  const int rank = static_cast<int>(shape.size());
  const Handle properties = timeless_properties(H5P_DATASET_CREATE);
  check(H5Pset_chunk(properties, rank, shape.data()));
  check(chunk.codec == Codec::kZstd
            ? H5Pset_filter(properties, hdf5::kZstdFilter, H5Z_FLAG_OPTIONAL, 0, nullptr)
            : H5Pset_deflate(properties, 1));
  Handle dataset(H5Dcreate2(group, chunk.name.c_str(), hdf5::type_of(chunk.layout.dtype),
                            Handle(H5Screate_simple(rank, shape.data(), nullptr)), H5P_DEFAULT,
                            properties, H5P_DEFAULT));
  const std::vector<hsize_t> origin(shape.size());
  check(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, origin.data(), stream.size(), stream.data()));
  dataset.close();
}

class Hdf5Writer final : public ShardWriter {
 public:
  explicit Hdf5Writer(PendingFile& file) : pending_(file) {
    const auto lock = hdf5::enter();
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    // The 1.10 format stores a single chunk without a B-tree.
    check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    check(H5Pset_file_locking(access, false, true));
    file_.emplace(H5Fcreate(file.temporary_path().c_str(), H5F_ACC_TRUNC,
                            timeless_properties(H5P_FILE_CREATE), access));
  }

  ~Hdf5Writer() override {
    const auto lock = hdf5::enter();
    file_.reset();
  }

  void add(const std::string& member, const StoredEpisode& episode) override {
    const auto lock = hdf5::enter();
    const Handle group(H5Gcreate2(*file_, member.c_str(), H5P_DEFAULT,
                                  timeless_properties(H5P_GROUP_CREATE), H5P_DEFAULT));
    ByteView rest = episode.bytes;
    for (const Chunk& chunk : episode.chunks) {
      if (chunk.name == kMetadataName) {
        write_text(group, chunk.name, rest.first(chunk.stored_bytes));
      } else {
        write_array(group, chunk, rest.first(chunk.stored_bytes));
      }
      rest = rest.subspan(chunk.stored_bytes);
    }
  }

  std::string finish() override {
    {
      const auto lock = hdf5::enter();
      file_->close();
    }
    const fs::path& path = pending_.temporary_path();
    return StoredFile(path.parent_path(), path.filename()).sha256();
  }

 private:
  PendingFile& pending_;
  std::optional<Handle> file_;
};

}  // namespace

std::unique_ptr<ShardWriter> make_hdf5_writer(PendingFile& file) {
  return std::make_unique<Hdf5Writer>(file);
}

std::string hdf5_version() {
  return fmt::format("HDF5 {}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE);
}

}  // namespace demoforge::dataset
