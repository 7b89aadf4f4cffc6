#include <fmt/format.h>

#include "commands.h"
#include "demoforge/learn/push/jobs.h"

namespace demoforge::tools {
namespace {

struct Options {
  std::string folder;
  std::vector<std::string> overrides;
  std::string device = "cpu";
};

std::string format_line(std::string_view label, const Json& scores) {
  return fmt::format("{:<7}{:>6} of {:<6}{:>8.3f}{:>8.3f}{:>8.0f}\n", label,
                     scores["successes"].dump(), scores["tasks"].dump(),
                     scores["final_coverage"].get<double>(), scores["best_coverage"].get<double>(),
                     scores["steps"].get<double>());
}

Report run(const Options& options, const Context& context) {
  Report report{learn::evaluate_push(options.folder, options.overrides,
                                     {context.execution, options.device, note}),
                "letter       solved       final    best   steps\n"};
  const Json& scores = report.json;
  for (const auto& letter : scores["letters"].items()) {
    report.text += format_line(letter.key(), letter.value());
  }
  report.text += format_line("all", scores);
  report.text += fmt::format(
      "95% Wilson interval {:.1f}% to {:.1f}%; success is {} coverage within {} steps\n"
      "tasks: {}, SHA-256 {}\n",
      100 * scores["interval"][0].get<double>(), 100 * scores["interval"][1].get<double>(),
      scores["success_coverage"].dump(), scores["max_steps"].dump(),
      scores["task_set"].get<std::string>(), scores["tasks_sha256"].get<std::string>());
  return report;
}

}  // namespace

Action define_eval(Arguments& arguments) {
  const auto options = std::make_shared<Options>();
  arguments.required("run", options->folder, "A finished training run");
  arguments.option("--set", options->overrides,
                   "KEY=VALUE: seed, font, glyphs, goal_position, max_steps, rollouts and more");
  arguments.option("--device", options->device, "cpu, or cuda with a CUDA build of libtorch");
  return [options](const Context& context) { return run(*options, context); };
}

}  // namespace demoforge::tools
