#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <exception>

#include "demoforge/core/error.h"
#include "demoforge/core/owned.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/storage/containers.h"

namespace demoforge::dataset {
namespace {

constexpr size_t kTarBlockBytes = 512;

std::string last_fault(archive* handle) {
  const char* message = archive_error_string(handle);
  return message != nullptr ? message : "damaged TAR";
}

class TarWriter final : public ShardWriter {
 public:
  explicit TarWriter(PendingFile& file) : file_(file), archive_(archive_write_new()) {
    check(archive_write_set_format_ustar(archive_.get()));
    check(archive_write_set_bytes_per_block(archive_.get(), 0));  // no buffer, and no padding
    check(archive_write_open(archive_.get(), this, nullptr, write, nullptr));
  }

  void add(const std::string& member, const StoredEpisode& episode) override {
    const Owned<archive_entry, archive_entry_free> entry(archive_entry_new());
    archive_entry_set_pathname(entry.get(), member.c_str());
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(episode.bytes.size()));
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    check(archive_write_header(archive_.get(), entry.get()));
    check(archive_write_data(archive_.get(), episode.bytes.data(), episode.bytes.size()));
  }

  std::string finish() override {
    check(archive_write_close(archive_.get()));
    return hash_.hex();
  }

 private:
  // An exception must not pass through libarchive, so check() throws it afterwards.
  static la_ssize_t write(archive* /*handle*/, void* context, const void* data, size_t size) {
    auto& self = *static_cast<TarWriter*>(context);
    const ByteView bytes(static_cast<const uint8_t*>(data), size);
    try {
      if (!self.failure_) self.file_.write(bytes);
      self.hash_.add(bytes);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    return static_cast<la_ssize_t>(size);
  }

  void check(la_ssize_t status) {
    if (failure_) std::rethrow_exception(failure_);
    if (status < 0) throw Error("writing a TAR shard: {}", last_fault(archive_.get()));
  }

  PendingFile& file_;
  Sha256 hash_;
  std::exception_ptr failure_;
  Owned<archive, archive_write_free> archive_;  // last, since freeing it writes
};

void list_members(const StoredFile& file, Listing& listing) {
  const Owned<archive, archive_read_free> reader(archive_read_new());
  archive_read_support_format_tar(reader.get());
  if (archive_read_open_fd(reader.get(), file.descriptor(), 2 * kTarBlockBytes) != ARCHIVE_OK) {
    throw DataError("{}", last_fault(reader.get()));
  }
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    const char* name = status == ARCHIVE_OK ? archive_entry_pathname(entry) : nullptr;
    if (name == nullptr) throw DataError("{}", last_fault(reader.get()));
    if (!is_plain_path(name) || archive_entry_filetype(entry) != AE_IFREG ||
        archive_entry_hardlink(entry) != nullptr || archive_entry_sparse_count(entry) != 0) {
      throw DataError("{} is not a plain file with a plain name", shorten(name));
    }
    if (listing.members.size() == kMaxShardEpisodes) {
      throw DataError("over the limit of {} episodes", kMaxShardEpisodes);
    }
    const Member::Extent extent = {static_cast<uint64_t>(archive_filter_bytes(reader.get(), 0)),
                                   static_cast<uint64_t>(archive_entry_size(entry))};
    if (extent.bytes > file.size()) throw DataError("truncated");
    if (!listing.members.emplace(name, Member{{extent}}).second) {
      throw DataError("{} is stored twice", name);
    }
  }
}

}  // namespace

std::unique_ptr<ShardWriter> make_tar_writer(PendingFile& file) {
  return std::make_unique<TarWriter>(file);
}

Listing list_tar(const StoredFile& file) {
  Listing listing;
  try {
    list_members(file, listing);
  } catch (const DataError& error) {
    listing.fault = error.what();
  }
  return listing;
}

}  // namespace demoforge::dataset
