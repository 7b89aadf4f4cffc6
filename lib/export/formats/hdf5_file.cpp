#include "demoforge/export/formats/hdf5_file.h"

#include "demoforge/dataset/storage/compression.h"
#include "demoforge/dataset/storage/hdf5.h"

namespace demoforge::exports {
namespace {

using namespace dataset::hdf5;

bool holds_frames(const dataset::Layout& layout) {
  return layout.shape.size() == 4;
}

}  // namespace

PackedArray::PackedArray(const dataset::Array& array) : layout(array.layout) {
  if (!holds_frames(layout)) {
    chunks.push_back(array.bytes);
    return;
  }
  const size_t bytes = array.bytes.size() / layout.shape[0];
  for (size_t first = 0; first < array.bytes.size(); first += bytes) {
    append_compressed(chunks.emplace_back(), dataset::Codec::kZlib,
                      std::span(array.bytes).subspan(first, bytes));
    chunks.back().shrink_to_fit();
  }
}

PackedArray PackedArray::rows(size_t first, size_t count) const {
  const auto keep = [&](auto& items) {
    const size_t per_row = items.size() / layout.shape[0];
    items.resize((first + count) * per_row);
    items.erase(items.begin(), items.begin() + static_cast<ptrdiff_t>(first * per_row));
  };
  PackedArray some = *this;
  some.layout.shape[0] = count;
  if (holds_frames(layout)) {
    keep(some.chunks);
  } else {
    keep(some.chunks.front());
  }
  return some;
}

struct Hdf5File::Open {
  Handle file;
  Handle links{H5Pcreate(H5P_LINK_CREATE)};

  Handle create(const std::string& path, hid_t type, const std::vector<hsize_t>& shape,
                hid_t properties) const {
    const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    return Handle(H5Dcreate2(file, path.c_str(), type, space, links, properties, H5P_DEFAULT));
  }
};

Hdf5File::Hdf5File(const fs::path& path) {
  const auto lock = enter();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false, true));
  open_.reset(new Open{Handle(H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, access))});
  check(H5Pset_create_intermediate_group(open_->links, 1));
}

Hdf5File::~Hdf5File() {
  const auto lock = enter();
  open_.reset();
}

void Hdf5File::write(const std::string& path, const PackedArray& array) {
  const auto lock = enter();
  const std::vector<hsize_t> shape(array.layout.shape.begin(), array.layout.shape.end());
  const Handle type = type_of(array.layout.dtype);
  const Handle properties(H5Pcreate(H5P_DATASET_CREATE));
  if (holds_frames(array.layout)) {
    check(H5Pset_chunk(properties, 4,
                       std::array<hsize_t, 4>{1, shape[1], shape[2], shape[3]}.data()));
    check(H5Pset_deflate(properties, 1));
  }
  Handle dataset = open_->create(path, type, shape, properties);
  std::array<hsize_t, 4> origin{};
  for (const Bytes& chunk : array.chunks) {
    check(holds_frames(array.layout)
              ? H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, origin.data(), chunk.size(), chunk.data())
              : H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, chunk.data()));
    ++origin[0];
  }
  dataset.close();
}

void Hdf5File::write_names(const std::string& path, const std::vector<std::string>& names) {
  constexpr size_t kNameBytes = 16;
  std::string table;
  for (const std::string& name : names) table += name + std::string(kNameBytes - name.size(), '\0');
  const auto lock = enter();
  const Handle type = text_type(kNameBytes);
  Handle dataset = open_->create(path, type, {names.size()}, H5P_DEFAULT);
  check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, table.data()));
  dataset.close();
}

void Hdf5File::set_attribute(const std::string& group, const std::string& name, const Json& value) {
  const auto lock = enter();
  const Handle type = value.is_string() ? text_type(H5T_VARIABLE) : Handle(H5Tcopy(H5T_STD_I64LE));
  const Handle attribute(H5Acreate_by_name(open_->file, group.c_str(), name.c_str(), type,
                                           Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT,
                                           H5P_DEFAULT));
  if (value.is_string()) {
    const char* text = value.get_ref<const std::string&>().c_str();
    check(H5Awrite(attribute, type, &text));
  } else {
    const int64_t number = value;
    check(H5Awrite(attribute, type, &number));
  }
}

void Hdf5File::close() {
  const auto lock = enter();
  open_->file.close();
}

}  // namespace demoforge::exports
