#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "demoforge/core/bytes.h"

namespace demoforge {

namespace fs = std::filesystem;

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

// A regular file inside a folder that we do not trust. Any thread may read. Throws DataError.
class StoredFile {
 public:
  // Refuses links, devices and any path that is not a plain way down from the folder.
  StoredFile(const fs::path& folder, std::string relative_path);

  const std::string& name() const { return name_; }
  uint64_t size() const { return size_; }
  int descriptor() const { return descriptor_.get(); }

  Bytes read(uint64_t offset, uint64_t count) const;
  std::string read_text(uint64_t max_bytes) const;
  std::string sha256() const;

 private:
  std::string name_;
  Descriptor descriptor_;
  uint64_t size_ = 0;
};

// Whether a path is relative, short and made of names in [A-Za-z0-9._-] that start with no dot.
bool is_plain_path(std::string_view relative_path);

// Unlike fs::exists, also true for a link that leads nowhere.
inline bool is_present(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

// Reads a file that the user named. Throws InputError.
std::string read_input_file(const fs::path& path, uint64_t max_bytes);

// A file written under a temporary name, which takes its real name only once whole and synced.
class PendingFile {
 public:
  PendingFile(fs::path destination, const fs::path& temporary_folder);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const fs::path& temporary_path() const { return temporary_; }
  void write(ByteView bytes);
  void commit();

 private:
  fs::path destination_;
  fs::path temporary_;
  Descriptor descriptor_;
  bool committed_ = false;
};

// Writes through a PendingFile, by default in the destination's own folder.
void write_file(const fs::path& path, std::string_view contents, const fs::path& temporary_folder);
void write_file(const fs::path& path, std::string_view contents);

// Makes the renames done in a folder survive a power cut.
void sync_folder(const fs::path& folder);

// Holds a folder against other writers until destroyed, or until the process dies.
Descriptor lock_folder(const fs::path& folder);
Descriptor create_and_lock_folder(const fs::path& folder);

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace demoforge
