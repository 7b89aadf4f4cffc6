#pragma once

#include "demoforge/core/progress.h"
#include "demoforge/dataset/release.h"

// Releases made from other releases. Like generation, these resume, and return the manifest.
namespace demoforge::dataset {

struct Selection {
  std::function<bool(const Json& row)> matches;  // on a line of the index; empty for all
  size_t count = kMaxEpisodes;                   // a seeded sample of those that match
  uint64_t seed = 0;
  bool rest = false;  // take the other episodes instead
  Json description = Json::object();
  // Keys of a manifest's `output` and `release`, to replace the parent's.
  Json output = Json::object();
  Json release = Json::object();
};

Json select(const Release& parent, const Selection& selection, const fs::path& folder,
            const Execution& execution);

// Parts of one pipeline give the bytes of a single run. Anything else gives a union, stored like
// one of its inputs. The order of the inputs does not matter.
Json merge(const std::vector<const Release*>& inputs, const fs::path& folder,
           const Execution& execution);

}  // namespace demoforge::dataset
