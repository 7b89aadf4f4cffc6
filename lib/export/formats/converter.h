#pragma once

#include "demoforge/dataset/release.h"
#include "demoforge/export/formats/sink.h"
#include "demoforge/push/body_store.h"

namespace demoforge::exports {

// Where an export keeps the bodies and each episode's metadata, so that it replays on its own.
inline constexpr const char* kExtrasFolder = "demoforge";

// Feeds a pushing release to a sink.
class Converter {
 public:
  // Refers to `release`. `inputs` is as in ExportOptions, and `name` as in Destination.
  Converter(const dataset::Release& release, const std::string& inputs, const fs::path& folder,
            const std::string& name);

  const Destination& destination() const { return destination_; }
  void write(Sink& sink, const Execution& execution) const;

 private:
  Trajectory read(size_t index) const;

  const dataset::Release& release_;
  std::vector<dataset::Row> rows_;
  push::BodyStore bodies_;
  Destination destination_;
};

}  // namespace demoforge::exports
