#include "demoforge/shelf/benchmark.h"

#include "demoforge/core/json.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/profile.h"
#include "demoforge/shelf/layout.h"
#include "demoforge/shelf/oracle.h"
#include "demoforge/shelf/visibility.h"

namespace demoforge::shelf {

Json compare_with_oracle(int voxel_mm, uint64_t seed) {
  constexpr std::array kTiers = {"low", "high", "extreme"};
  const Grid grid(voxel_mm);
  Random random(seed);
  double fast_seconds = 0;
  double oracle_seconds = 0;
  size_t differences = 0;
  for (const char* tier : kTiers) {
    const std::vector<Prism> scene = prisms_of(draw_scene({tier}, random));
    const Visibility visibility(scene, grid);
    for (size_t camera = 0; camera < kCameras; ++camera) {
      throw_if_interrupted();
      // Taking turns keeps the ratio steady on a busy host.
      const double start = process_cpu_seconds();
      Visibility(scene, grid).counts();
      const double middle = process_cpu_seconds();
      const Voxels expected = trace_each_voxel(scene, camera_at(camera), grid);
      fast_seconds += (middle - start) / kCameras;
      oracle_seconds += process_cpu_seconds() - middle;
      Voxels seen(grid.voxels());
      visibility.add_seen(camera, seen);
      for (size_t i = 0; i < seen.size(); ++i) differences += seen[i] != expected[i] ? 1 : 0;
    }
  }
  return {{"cpu_ms", 1000 * fast_seconds / kTiers.size()},
          {"oracle_cpu_ms", 1000 * oracle_seconds / kTiers.size()},
          {"times_faster", oracle_seconds / fast_seconds},
          {"compared", kTiers.size() * kCameras * grid.voxels()},
          {"differences", differences}};
}

}  // namespace demoforge::shelf
