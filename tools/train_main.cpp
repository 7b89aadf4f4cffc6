#include <unistd.h>

#include "commands.h"
#include "demoforge/learn/carry/carrier.h"
#include "demoforge/learn/push/agent.h"
#include "demoforge/tasks/registry.h"
#include "program.h"

int main(int argc, char** argv) {
  using namespace demoforge;
  if (tools::choose_blas_kernel()) execv("/proc/self/exe", argv);  // OpenBLAS has already loaded
  learn::set_math_threads(1);  // until a trainer asks for more; the workers fill the cores
  const auto load_policy = [](const fs::path& run) { return learn::Agent::load(run, "cpu"); };
  const auto load_carrier = [](const fs::path& run) { return learn::Carrier::load(run, "cpu"); };
  const tools::TrainerCommands own = {tools::define_train, tools::define_eval,
                                      tools::define_ablate};
  return tools::run_program(argc, argv, tools::main_commands(own),
                            {all_tasks(load_policy, load_carrier)});
}
