#include "demoforge/learn/safetensors.h"

#include <cstring>

#include "demoforge/core/error.h"
#include "demoforge/core/sha256.h"

// The format: the header's length in eight bytes, a JSON header, and the tensors end to end.
namespace demoforge::learn {
namespace {

constexpr const char* kMetadataKey = "__metadata__";
constexpr uint64_t kMaxHeaderBytes = kMiB;

TensorFile parse(const StoredFile& file) {
  uint64_t header_bytes = 0;
  std::memcpy(&header_bytes, file.read(0, sizeof header_bytes).data(), sizeof header_bytes);
  if (header_bytes > kMaxHeaderBytes) throw DataError("not a safetensors file");
  Json header = parse_json(as_text(file.read(sizeof header_bytes, header_bytes)), "its header");
  TensorFile result{.metadata = header.at(kMetadataKey)};
  header.erase(kMetadataKey);
  uint64_t total_bytes = 0;
  for (const auto& item : header.items()) {
    const dataset::Layout layout{dataset::Dtype::kFloat32, item.value().at("shape")};
    total_bytes += layout.byte_count();
    if (item.value().at("dtype") != "F32" || total_bytes > file.size()) {
      throw DataError("{} is not a float32 tensor that fits the file", item.key());
    }
    const uint64_t offset = item.value().at("data_offsets").at(0);
    result.tensors[item.key()] = {
        layout, file.read(sizeof header_bytes + header_bytes + offset, layout.byte_count())};
  }
  if (result.metadata["sha256"] != result.digest()) {
    throw DataError("the tensors differ from their recorded SHA-256");
  }
  return result;
}

}  // namespace

std::string TensorFile::digest() const {
  Sha256 hash;
  for (const auto& [name, tensor] : tensors) hash.add(name).add(tensor.bytes);
  return hash.hex();
}

void TensorFile::save(const fs::path& path) {
  metadata["sha256"] = digest();
  Json header = {{kMetadataKey, metadata}};
  uint64_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    header[name] = {{"dtype", "F32"},
                    {"shape", tensor.layout.shape},
                    {"data_offsets", {offset, offset + tensor.bytes.size()}}};
    offset += tensor.bytes.size();
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t header_bytes = text.size();

  PendingFile file(path, path.parent_path());
  file.write(bytes_of_one(header_bytes));
  file.write(as_bytes(text));
  for (const auto& tensor : tensors) file.write(tensor.second.bytes);
  file.commit();
}

TensorFile TensorFile::load(const fs::path& path) {
  try {
    return parse(StoredFile(path.parent_path(), path.filename()));
  } catch (const DataError& error) {
    throw DataError("{}: {}", path.string(), error.what());
  } catch (const Json::exception& error) {
    throw DataError("{}: damaged header: {}", path.string(), error.what());
  }
}

}  // namespace demoforge::learn
