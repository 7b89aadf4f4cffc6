#pragma once

#include "demoforge/dataset/release.h"

namespace demoforge::exports {

// A page with statistics, the findings in `audit` (as Audit::to_json gives them) and a player.
// Every row is listed; where they are too many to play, the worst and a sample can be played.
std::string format_report(const dataset::Release& release, const std::vector<dataset::Row>& rows,
                          const Json& audit, int workers);

}  // namespace demoforge::exports
