#include "demoforge/core/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "demoforge/core/error.h"
#include "demoforge/core/sha256.h"

namespace demoforge {
namespace {

constexpr uint64_t kBlockBytes = 128 * kKiB;

std::string last_error() {
  return std::generic_category().message(errno);
}

Descriptor open_folder(const fs::path& folder) {
  Descriptor descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (descriptor.get() < 0) throw InputError("{}: {}", folder.string(), last_error());
  return descriptor;
}

Descriptor open_beneath(const fs::path& folder, const std::string& relative_path) {
  if (!is_plain_path(relative_path)) {
    throw DataError("{}: not a plain path inside the release", relative_path);
  }
  Descriptor current = open_folder(folder);
  for (const fs::path& name : fs::path(relative_path)) {
    struct stat status = {};
    if (fstatat(current.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
      throw DataError("{}: {}", relative_path, errno == ENOENT ? "missing" : last_error());
    }
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
      throw DataError("{}: a link or device, where only plain files are read", relative_path);
    }
    current = Descriptor(
        openat(current.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (current.get() < 0) throw DataError("{}: {}", relative_path, last_error());
  }
  return current;
}

}  // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool is_plain_path(std::string_view relative_path) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/";
  constexpr auto kNone = std::string_view::npos;
  return !relative_path.empty() && relative_path.size() <= 200 &&
         relative_path.find_first_not_of(kAllowed) == kNone && !relative_path.starts_with('/') &&
         !relative_path.starts_with('.') && !relative_path.ends_with('/') &&
         relative_path.find("/.") == kNone && relative_path.find("//") == kNone;
}

StoredFile::StoredFile(const fs::path& folder, std::string relative_path)
    : name_(std::move(relative_path)), descriptor_(open_beneath(folder, name_)) {
  struct stat status = {};
  if (fstat(descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) {
    throw DataError("{}: not a file", name_);
  }
  size_ = status.st_size;
}

Bytes StoredFile::read(uint64_t offset, uint64_t count) const {
  if (offset > size_ || count > size_ - offset) throw DataError("{}: truncated", name_);
  Bytes bytes(count);
  for (uint64_t done = 0; done < count;) {
    const ssize_t got =
        pread(descriptor(), bytes.data() + done, count - done, static_cast<off_t>(offset + done));
    if (got <= 0) throw DataError("{}: {}", name_, got == 0 ? "truncated" : last_error());
    done += got;
  }
  return bytes;
}

std::string StoredFile::read_text(uint64_t max_bytes) const {
  if (size_ > max_bytes) throw DataError("{}: over the limit of {} bytes", name_, max_bytes);
  return std::string(as_text(read(0, size_)));
}

std::string StoredFile::sha256() const {
  Sha256 hash;
  for (uint64_t offset = 0; offset < size_; offset += kBlockBytes) {
    hash.add(read(offset, std::min(kBlockBytes, size_ - offset)));
  }
  return hash.hex();
}

std::string read_input_file(const fs::path& path, uint64_t max_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) throw InputError("{}: {}", path.string(), last_error());
  std::string text;
  Bytes block(kBlockBytes);
  while (const ssize_t got = read(file.get(), block.data(), block.size())) {
    if (got < 0) throw InputError("{}: {}", path.string(), last_error());
    text += as_text(block).substr(0, got);
    if (text.size() > max_bytes) {
      throw InputError("{}: over the limit of {} bytes", path.string(), max_bytes);
    }
  }
  return text;
}

PendingFile::PendingFile(fs::path destination, const fs::path& temporary_folder)
    : destination_(std::move(destination)),
      temporary_(temporary_folder /
                 fmt::format("{}.{}.tmp", destination_.filename().string(), getpid())),
      descriptor_(
          open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666)) {
  if (descriptor_.get() < 0) throw Error("{}: {}", destination_.string(), last_error());
}

PendingFile::~PendingFile() {
  if (!committed_) unlink(temporary_.c_str());
}

void PendingFile::write(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_.get(), bytes.data(), bytes.size());
    if (written < 0) throw Error("{}: {}", destination_.string(), last_error());
    bytes = bytes.subspan(written);
  }
}

void PendingFile::commit() {
  if (fsync(descriptor_.get()) != 0 || rename(temporary_.c_str(), destination_.c_str()) != 0) {
    throw Error("{}: {}", destination_.string(), last_error());
  }
  committed_ = true;
}

void write_file(const fs::path& path, std::string_view contents, const fs::path& temporary_folder) {
  PendingFile file(path, temporary_folder);
  file.write(as_bytes(contents));
  file.commit();
}

void write_file(const fs::path& path, std::string_view contents) {
  const fs::path folder = fs::absolute(path).parent_path();
  if (!fs::is_directory(folder)) throw InputError("{}: no such folder", folder.string());
  // The rename would replace a device such as /dev/stdout, not write to it.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw InputError("{}: exists and is not a plain file", path.string());
  }
  write_file(fs::weakly_canonical(fs::absolute(path)), contents, folder);
}

void sync_folder(const fs::path& folder) {
  if (fsync(open_folder(folder).get()) != 0) throw Error("{}: {}", folder.string(), last_error());
}

Descriptor lock_folder(const fs::path& folder) {
  Descriptor descriptor = open_folder(folder);
  if (flock(descriptor.get(), LOCK_EX | LOCK_NB) != 0) {
    throw InputError("{}: {}", folder.string(),
                     errno == EWOULDBLOCK ? "another process is writing here" : last_error());
  }
  return descriptor;
}

Descriptor create_and_lock_folder(const fs::path& folder) {
  std::error_code fault;
  fs::create_directories(folder, fault);
  if (!fs::is_directory(folder)) {
    throw InputError("{}: cannot be the output folder: {}", folder.string(), fault.message());
  }
  return lock_folder(folder);
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "demoforge-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("{}: {}", pattern, last_error());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace demoforge
