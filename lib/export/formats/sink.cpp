#include "demoforge/export/formats/sink.h"

#include "demoforge/core/error.h"
#include "demoforge/push/rules.h"

namespace demoforge::exports {

using dataset::Array;

Array Trajectory::rows(const std::string& name) const {
  const Array& whole = at(name);
  const size_t row_bytes = whole.bytes.size() / whole.layout.shape[0];
  Array some = {whole.layout};
  some.layout.shape[0] = steps;
  append(some.bytes, std::span(whole.bytes).first(steps * row_bytes));
  return some;
}

Array Trajectory::joined(const std::vector<std::string>& names) const {
  Array wide = {{dataset::Dtype::kFloat32, {steps, 0}}};
  for (const std::string& name : names) wide.layout.shape[1] += at(name).layout.shape[1];
  for (size_t step = 0; step < steps; ++step) {
    for (const std::string& name : names) {
      const size_t row_bytes = at(name).layout.shape[1] * sizeof(float);
      append(wide.bytes, std::span(at(name).bytes).subspan(step * row_bytes, row_bytes));
    }
  }
  return wide;
}

std::vector<std::string> Destination::inputs() const {
  if (image_size > 0) return {"agent_pos", "pixels"};
  return {"agent_pos", "goal_pose", "object_pose"};
}

void Destination::require_same_world(const Trajectory& trajectory) const {
  const Json& metadata = trajectory.data.metadata;
  const auto change = push::describe_other_world(rules, metadata["rules"]);
  if (!change) return;
  throw InputError(
      "{}: differs from the first episode in {}. This format names one environment, so export "
      "each world's episodes on their own",
      metadata["key"].get<std::string>(), *change);
}

Json Destination::environment_arguments() const {
  Json arguments = rules;
  arguments["obs_type"] = image_size > 0 ? "pixels" : "state";
  if (image_size > 0) arguments["image_size"] = image_size;
  return arguments;
}

}  // namespace demoforge::exports
