#pragma once

#include "demoforge/dataset/release.h"

// An Ed25519 signature of manifest.json, which holds every other file's hash. Keys are PEM files.
namespace demoforge::dataset {

inline constexpr const char* kSignatureName = "manifest.sig";
inline constexpr const char* kSignerName = "signer.pem";

bool is_signed(const fs::path& folder);

// Returns the signer's public key. Throws InputError for a bad key, or another signer's release.
std::string sign(const Release& release, const fs::path& private_key);

// Checks a signature, if there is one, against the key that came with it. That shows damage, but
// only `trusted_key` (which may be empty) shows who signed.
std::optional<Fault> check_signature(const Release& release, const fs::path& trusted_key);

}  // namespace demoforge::dataset
