#include <array>

#include "demoforge/core/isolate.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/storage/containers.h"
#include "demoforge/dataset/storage/hdf5.h"

// The HDF5 library is not safe on damaged files. It runs in a child process, and only to say where
// the chunks lie; they are then read and decompressed like any other bytes.
namespace demoforge::dataset {
namespace {

using hdf5::check;
using hdf5::Handle;

constexpr IsolationLimits kLimits = {
    .memory_bytes = 512 * kMiB, .cpu_seconds = 30, .output_bytes = 32 * kMiB};

// Links of other kinds can lead out of the file.
std::vector<std::string> hard_link_names(hid_t group, size_t limit) {
  struct Found {
    size_t limit;
    std::vector<std::string> names;
    bool refused = false;
  } found{limit};
  const auto visit = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* context) {
    auto& so_far = *static_cast<Found*>(context);
    so_far.refused =
        link->type != H5L_TYPE_HARD || !is_plain_path(name) || so_far.names.size() == so_far.limit;
    so_far.names.emplace_back(name);
    return so_far.refused ? 1 : 0;
  };
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, visit, &found));
  if (found.refused) {
    throw DataError("{} is a link, has an odd name, or is past the limit of {} members",
                    shorten(found.names.back()), limit);
  }
  return found.names;
}

Dtype dtype_of(hid_t type) {
  for (const Dtype dtype : {Dtype::kFloat32, Dtype::kFloat64, Dtype::kUint8, Dtype::kBool}) {
    if (check(H5Tequal(type, hdf5::type_of(dtype))) > 0) return dtype;
  }
  throw DataError("unknown array type");
}

Codec codec_of(hid_t properties) {
  const int filters = check(H5Pget_nfilters(properties));
  if (filters == 0) return Codec::kNone;
  const H5Z_filter_t filter =
      check(H5Pget_filter2(properties, 0, nullptr, nullptr, nullptr, 0, nullptr, nullptr));
  if (filters == 1 && filter == H5Z_FILTER_DEFLATE) return Codec::kZlib;
  if (filters == 1 && filter == hdf5::kZstdFilter) return Codec::kZstd;
  throw DataError("unknown filter");
}

// As [name, type, shape, codec, offset, stored bytes].
Json locate(hid_t group, const std::string& name) {
  const Handle dataset(H5Dopen2(group, name.c_str(), H5P_DEFAULT));
  const Handle properties(H5Dget_create_plist(dataset));
  const Handle type(H5Dget_type(dataset));
  const H5D_layout_t layout = H5Pget_layout(properties);
  if (name == kMetadataName && layout == H5D_CONTIGUOUS && H5Pget_external_count(properties) == 0 &&
      H5Tget_class(type) == H5T_STRING) {
    const uint64_t bytes = H5Tget_size(type);
    return {name,         numpy_name(Dtype::kUint8), Json::array({bytes}),
            Codec::kNone, H5Dget_offset(dataset),    bytes};
  }
  if (layout != H5D_CHUNKED) throw DataError("{} is not stored as one chunk", name);

  const Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> shape(check(H5Sget_simple_extent_ndims(space)));
  std::vector<hsize_t> chunk_shape(shape.size());
  check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  check(H5Pget_chunk(properties, static_cast<int>(shape.size()), chunk_shape.data()));
  unsigned skipped_filters = 0;
  haddr_t offset = 0;
  hsize_t bytes = 0;
  check(H5Dget_chunk_info(dataset, space, 0, nullptr, &skipped_filters, &offset, &bytes));
  if (chunk_shape != shape || skipped_filters != 0 || shape.size() > kMaxDimensions) {
    throw DataError("{} is not stored as one chunk", name);
  }
  return {name, numpy_name(dtype_of(type)), shape, codec_of(properties), offset, bytes};
}

std::string survey(const StoredFile& stored) {
  Json report = {{"members", Json::object()}};
  try {
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_file_locking(access, false, true));
    check(H5PLset_loading_state(0));
    const std::string path = fmt::format("/proc/self/fd/{}", stored.descriptor());
    const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
    for (const std::string& member : hard_link_names(file, kMaxShardEpisodes)) {
      try {
        const Handle group(H5Gopen2(file, member.c_str(), H5P_DEFAULT));
        Json chunks = Json::array();
        for (const std::string& name : hard_link_names(group, kMaxArrays + 1)) {
          chunks.push_back(locate(group, name));
        }
        report["members"][member] = std::move(chunks);
      } catch (const DataError& error) {
        report.emplace("fault", printable(member + ": " + error.what()));
      }
    }
  } catch (const DataError& error) {
    report["fault"] = printable(error.what());
  }
  return report.dump();
}

}  // namespace

Listing list_hdf5(const StoredFile& file) {
  auto lock = hdf5::enter();
  Isolated child(kLimits, [&] { return survey(file); });
  lock.unlock();
  const std::optional<std::string> text = child.result();
  if (!text) return {.fault = "damaged: the HDF5 library crashed or passed its limits on it"};

  const Json report = parse_json(*text, file.name());
  Listing listing;
  if (report.contains("fault")) listing.fault = report["fault"];
  for (const auto& item : report.at("members").items()) {
    Member& member = listing.members[item.key()];
    for (const Json& found : item.value()) {
      member.chunks.push_back({found.at(0),
                               {parse_dtype(found.at(1).get<std::string>()), found.at(2)},
                               found.at(3),
                               found.at(5)});
      member.extents.push_back({found.at(4), found.at(5)});
    }
  }
  return listing;
}

}  // namespace demoforge::dataset
