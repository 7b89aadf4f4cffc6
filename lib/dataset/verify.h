#pragma once

#include "demoforge/dataset/release.h"

namespace demoforge::dataset {

inline constexpr const char* kStrayCheck = "stray";

struct VerifyOptions {
  int workers = 1;
  fs::path trusted_key;  // if given, the release must be signed with it
};

// Checks every file's size and hash, missing and stray files, the index against the manifest, and
// the signature. Decompresses nothing.
std::vector<Fault> verify(const Release& release, const VerifyOptions& options);

// Throws DataError at the first fault other than a stray file or one of the `ignored` check.
void require_whole(const Release& release, int workers, std::string_view ignored = "");

}  // namespace demoforge::dataset
