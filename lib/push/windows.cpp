#include "demoforge/push/windows.h"

#include "demoforge/core/error.h"
#include "demoforge/push/body_store.h"
#include "demoforge/push/checks.h"
#include "demoforge/push/renderer.h"

namespace demoforge::push {

dataset::DrawnArray draw_frames(const dataset::Release& release, int image_size) {
  if (image_size < 1 || image_size > kMaxImageSize) {
    throw InputError("image_size: expected 1 to {}, not {}", kMaxImageSize, image_size);
  }
  const auto side = static_cast<uint64_t>(image_size);
  const auto prepare = [shapes = parse_shapes(release.assets()),
                        image_size](const dataset::Episode& episode) {
    const Record record(episode);
    require_safe(record);
    const auto found = shapes.find(record.metadata.value("body", ""));
    if (found == shapes.end()) {
      throw InputError("imported episodes have no body to draw; read their frames by episode");
    }
    return [shape = found->second, radius = record.rules.physics.pusher_radius_px, image_size,
            observations = std::vector(record.observations.begin(), record.observations.end())](
               std::span<const size_t> steps, std::span<uint8_t> frames) {
      Renderer renderer(shape->body, radius, image_size);
      const size_t bytes = renderer.frame_bytes();
      for (size_t i = 0; i < steps.size(); ++i) {
        renderer.draw(observations[steps[i]], frames.subspan(i * bytes, bytes));
      }
    };
  };
  return {kImagesName, {dataset::Dtype::kUint8, {side, side, 3}}, prepare};
}

bool has_labels(const dataset::Release& release) {
  const Json origins = dataset::origins_of(release.manifest());
  return std::any_of(origins.begin(), origins.end(), [](const Json& origin) {
    const Json table = origin.value("pipeline", Json::object()).value("push", Json::object());
    // The rollouts of eval name a policy too, but no planner.
    return table.contains("planner") &&
           (table.value("action_noise_px", 0.0) > 0 || table.value("policy", "") != "");
  });
}

}  // namespace demoforge::push
