#pragma once

#include "demoforge/export/formats/sink.h"

namespace demoforge::python {

// Any thread may use it, but none that holds the GIL.
std::unique_ptr<exports::Sink> make_lerobot_sink(const exports::Destination& destination);

}  // namespace demoforge::python
