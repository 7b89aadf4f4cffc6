#include "demoforge/core/sha256.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <array>

#include "demoforge/core/error.h"
#include "demoforge/core/owned.h"

namespace demoforge {

struct Sha256::Context {
  Owned<EVP_MD_CTX, EVP_MD_CTX_free> digest{EVP_MD_CTX_new()};
};

Sha256::Sha256() : context_(std::make_unique<Context>()) {
  // Fetched once, since the look-up takes a global lock.
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  if (EVP_DigestInit_ex(context_->digest.get(), algorithm, nullptr) != 1) {
    throw Error("OpenSSL offers no SHA-256");
  }
}

Sha256::~Sha256() = default;

Sha256& Sha256::add(ByteView bytes) {
  EVP_DigestUpdate(context_->digest.get(), bytes.data(), bytes.size());
  return *this;
}

std::string Sha256::hex() {
  std::array<uint8_t, 32> digest{};
  EVP_DigestFinal_ex(context_->digest.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace demoforge
