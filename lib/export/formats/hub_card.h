#pragma once

#include "demoforge/dataset/release.h"

namespace demoforge::exports {

// Writes README.md, as the Hugging Face Hub reads it, and croissant.json (Croissant 1.1). `index`
// is the path, in the folder, of a JSON Lines file with each episode's key, steps and success.
void write_hub_card(const dataset::Release& release, const std::string& format,
                    const std::string& index, const fs::path& folder);

}  // namespace demoforge::exports
