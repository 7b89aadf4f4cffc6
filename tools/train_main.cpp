#include <unistd.h>

#include <cstdlib>

#include "commands.h"
#include "demoforge/learn/carry/carrier.h"
#include "demoforge/learn/push/agent.h"
#include "demoforge/tasks/registry.h"

namespace {

// Debian's OpenBLAS misjudges CPUs newer than itself, and may fall back to a very slow kernel. It
// reads this variable as it loads, so the program must start again.
void choose_blas_kernel([[maybe_unused]] char** argv) {
#ifdef __x86_64__
  if (std::getenv("OPENBLAS_CORETYPE") != nullptr || !__builtin_cpu_supports("avx2")) return;
  setenv("OPENBLAS_CORETYPE", "Haswell", 1);
  execv("/proc/self/exe", argv);
#endif
}

}  // namespace

int main(int argc, char** argv) {
  using namespace demoforge;
  choose_blas_kernel(argv);
  learn::set_math_threads(1);  // until a trainer asks for more; the workers fill the cores
  const auto load_policy = [](const fs::path& run) { return learn::Agent::load(run, "cpu"); };
  const auto load_carrier = [](const fs::path& run) { return learn::Carrier::load(run, "cpu"); };
  return tools::run_program(
      argc, argv,
      {{"train", "Train a policy on releases", tools::define_train},
       {"eval", "Score a trained policy", tools::define_eval},
       {"ablate", "Compare encoders of sets, on carrying", tools::define_ablate},
       {"bench", "Time a pipeline that a policy drives", tools::define_bench},
       {"generate", "Make a release that a policy drives", tools::define_generate}},
      {all_tasks(load_policy, load_carrier)});
}
