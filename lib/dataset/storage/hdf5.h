#pragma once

#include <hdf5.h>

#include <mutex>

#include "demoforge/core/error.h"
#include "demoforge/dataset/episode.h"

// What the HDF5 reader and writer share.
namespace demoforge::dataset::hdf5 {

inline constexpr H5Z_filter_t kZstdFilter = 32015;  // as registered with The HDF Group

// Hold this over every use of HDF5: the reader forks, which it must not do in the middle of a call.
inline std::unique_lock<std::mutex> enter() {
  static std::mutex mutex;
  static std::once_flag started;
  std::unique_lock lock(mutex);
  // After a failed write, HDF5's own clean-up at exit crashes on the file that it could not close.
  std::call_once(started, H5dont_atexit);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

// The innermost cause of the last failure.
inline std::string last_fault() {
  std::string cause = "HDF5 failed";
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_DOWNWARD,
      [](unsigned /*depth*/, const H5E_error2_t* error, void* text) {
        *static_cast<std::string*>(text) = error->desc;
        return 0;
      },
      &cause);
  return cause;
}

template <class Status>
Status check(Status status) {
  if (status < 0) throw DataError("{}", last_fault());
  return status;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)
  // Closing writes, and so can fail.
  void close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

// UTF-8, of that size or H5T_VARIABLE.
inline Handle text_type(size_t bytes) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, bytes));
  check(H5Tset_strpad(type, H5T_STR_NULLPAD));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

inline Handle type_of(Dtype dtype) {
  if (dtype == Dtype::kUint8) return Handle(H5Tcopy(H5T_STD_U8LE));
  if (dtype == Dtype::kFloat32) return Handle(H5Tcopy(H5T_IEEE_F32LE));
  if (dtype == Dtype::kFloat64) return Handle(H5Tcopy(H5T_IEEE_F64LE));
  // h5py reads this enumeration as NumPy's bool.
  Handle type(H5Tenum_create(H5T_STD_I8LE));
  const int8_t no = 0;
  const int8_t yes = 1;
  check(H5Tenum_insert(type, "FALSE", &no));
  check(H5Tenum_insert(type, "TRUE", &yes));
  return type;
}

}  // namespace demoforge::dataset::hdf5
