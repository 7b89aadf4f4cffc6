#pragma once

#include "demoforge/dataset/release.h"

// Pictures of chosen pushing episodes, drawn afresh at `size` pixels a side. Imported episodes have
// no body, and show their stored frames.
namespace demoforge::exports {

// The episodes side by side, in real time.
std::string format_gif(const dataset::Release& release, const std::vector<dataset::Row>& rows,
                       int size);
// A PNG with a row of moments for each episode, from its start to its end.
std::string format_contact_sheet(const dataset::Release& release,
                                 const std::vector<dataset::Row>& rows, int size);

}  // namespace demoforge::exports
