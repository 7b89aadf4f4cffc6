#pragma once

#include "demoforge/dataset/release.h"

namespace demoforge::exports {

// What web/player.js plays: {tracks, outlines}. Tracks are keyed by their position in `rows`.
// Episodes that cannot be read are left out.
Json push_tracks(const dataset::Release& release, const std::vector<dataset::Row>& rows,
                 const std::vector<size_t>& chosen, int workers);

}  // namespace demoforge::exports
