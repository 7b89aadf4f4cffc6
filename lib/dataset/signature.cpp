#include "demoforge/dataset/signature.h"

#include <openssl/pem.h>

#include "demoforge/core/error.h"
#include "demoforge/core/owned.h"

namespace demoforge::dataset {
namespace {

constexpr uint64_t kMaxKeyBytes = 64 * kKiB;
constexpr size_t kSignatureBytes = 64;

using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using Context = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

// Null unless the text holds an Ed25519 key.
Key parse_key(std::string_view pem, decltype(PEM_read_bio_PUBKEY) read) {
  const Owned<BIO, BIO_free> text(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  const auto no_password = [](char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
    return -1;
  };
  Key key(read(text.get(), nullptr, no_password, nullptr));
  return key && EVP_PKEY_is_a(key.get(), "ED25519") == 1 ? std::move(key) : nullptr;
}

std::string public_pem(const Key& key) {
  const Owned<BIO, BIO_free> text(BIO_new(BIO_s_mem()));
  PEM_write_bio_PUBKEY(text.get(), key.get());
  char* data = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(text.get(), &data));
  return {data, size};
}

bool is_valid(const Key& key, std::string_view signature, std::string_view message) {
  const Context context(EVP_MD_CTX_new());
  return EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), as_bytes(signature).data(), signature.size(),
                          as_bytes(message).data(), message.size()) == 1;
}

}  // namespace

bool is_signed(const fs::path& folder) {
  return is_present(folder / kSignatureName) || is_present(folder / kSignerName);
}

std::string sign(const Release& release, const fs::path& private_key) {
  const fs::path& folder = release.folder();
  if (release.is_foreign()) {
    throw InputError("{}: has no manifest to sign; convert it with select", folder.string());
  }
  const Key key = parse_key(read_input_file(private_key, kMaxKeyBytes), PEM_read_bio_PrivateKey);
  if (!key) {
    throw InputError(
        "{}: not an Ed25519 private key in PEM without a password; make one with `openssl genpkey "
        "-algorithm ed25519`",
        private_key.string());
  }
  const Descriptor lock = lock_folder(folder);
  std::string signer = public_pem(key);
  if (fs::exists(folder / kSignerName) &&
      StoredFile(folder, kSignerName).read_text(kMaxKeyBytes) != signer) {
    throw InputError("{}: signed with another key; remove {} and {} to sign it anew",
                     folder.string(), kSignerName, kSignatureName);
  }
  const ByteView message = as_bytes(release.manifest_text());
  Bytes signature(kSignatureBytes);
  size_t size = signature.size();
  const Context context(EVP_MD_CTX_new());
  if (EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) != 1 ||
      EVP_DigestSign(context.get(), signature.data(), &size, message.data(), message.size()) != 1) {
    throw Error("OpenSSL could not sign {}", kManifestName);
  }
  write_file(folder / kSignerName, signer, folder);
  write_file(folder / kSignatureName, as_text(signature), folder);
  sync_folder(folder);
  return signer;
}

std::optional<Fault> check_signature(const Release& release, const fs::path& trusted_key) {
  const auto fault = [](const char* file, std::string detail) {
    return Fault{file, {"signature", std::move(detail)}};
  };
  Key trusted;
  if (!trusted_key.empty()) {
    trusted = parse_key(read_input_file(trusted_key, kMaxKeyBytes), PEM_read_bio_PUBKEY);
    if (!trusted) {
      throw InputError(
          "{}: not an Ed25519 public key in PEM; `openssl pkey -pubout` makes one from a private "
          "key",
          trusted_key.string());
    }
  }
  if (!is_signed(release.folder()) || release.is_foreign()) {
    if (trusted) return fault(kSignatureName, "the release is not signed");
    return std::nullopt;
  }
  try {
    const std::string pem = StoredFile(release.folder(), kSignerName).read_text(kMaxKeyBytes);
    const Key signer = parse_key(pem, PEM_read_bio_PUBKEY);
    if (!signer || public_pem(signer) != pem) return fault(kSignerName, "not a public key");
    if (trusted && public_pem(trusted) != pem) {
      return fault(kSignerName, "not the key in " + trusted_key.string());
    }
    const std::string signature =
        StoredFile(release.folder(), kSignatureName).read_text(kSignatureBytes);
    if (is_valid(signer, signature, release.manifest_text())) return std::nullopt;
    return fault(kSignatureName,
                 fmt::format("not a signature of {} by {}", kManifestName, kSignerName));
  } catch (const DataError& error) {
    return fault(kSignatureName, error.what());
  }
}

}  // namespace demoforge::dataset
