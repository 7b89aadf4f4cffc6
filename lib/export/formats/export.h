#pragma once

#include "demoforge/export/formats/sink.h"

namespace demoforge::exports {

struct ExportOptions {
  std::string format;  // "lerobot", "zarr", "robomimic", "minari" or "huggingface"
  std::string inputs;  // "image" or "state"; if empty, "image" where the release has frames
  Execution execution;
  SinkMaker make_lerobot_sink;  // only the Python package has one
};

// The folder appears only once it is whole. Returns what it holds. Throws InputError.
Json export_release(const dataset::Release& release, const fs::path& folder,
                    const ExportOptions& options);

}  // namespace demoforge::exports
