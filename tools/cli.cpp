#include "cli.h"

#include <CLI/CLI.hpp>
#include <malloc.h>
#include <sys/resource.h>

#include <csignal>

#include "demoforge/core/parallel.h"
#include "demoforge/core/resources.h"
#include "demoforge/core/text.h"
#include "demoforge/dataset/generate.h"

namespace demoforge::tools {
namespace {

constexpr int kCheckFailed = 1;
constexpr int kBadInput = 2;
constexpr int kInterrupted = 130;

void prepare_process() {
  // Episodes take megabytes. Their pages are kept for the next, not handed back to the kernel.
  mallopt(M_MMAP_THRESHOLD, 32 * kMiB);
  mallopt(M_TRIM_THRESHOLD, 64 * kMiB);
  // A merge of many parts, or a thousand workers, can have more shards open than the usual 1,024.
  rlimit open_files{};
  getrlimit(RLIMIT_NOFILE, &open_files);
  open_files.rlim_cur = open_files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &open_files);
  std::signal(SIGXFSZ, SIG_IGN);  // so that the write fails, as on a full disk
  struct sigaction interrupt {};
  interrupt.sa_handler = [](int /*signal*/) { request_interrupt(); };
  interrupt.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);  // a second one kills
  sigaction(SIGINT, &interrupt, nullptr);
  sigaction(SIGTERM, &interrupt, nullptr);
}

void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

int fail(int status, std::string_view message, bool json, Json details = Json::object()) {
  note(fmt::format("error: {}", message));
  details.update({{"ok", false}, {"error", printable(message)}});
  if (json) print_json(details);
  return status;
}

int run_action(const Action& action, const Context& context, bool json) {
  try {
    Report report = action(context);
    report.json["ok"] = report.ok;
    if (json) {
      print_json(report.json);
    } else {
      fmt::print("{}", printable(report.text));
    }
    if (std::fflush(stdout) != 0) return fail(kCheckFailed, "cannot write to stdout", false);
    return report.ok ? 0 : kCheckFailed;
  } catch (const Interrupted&) {
    return fail(kInterrupted, "interrupted; the same command goes on from what was saved", json);
  } catch (const InputError& error) {
    return fail(kBadInput, error.what(), json);
  } catch (const dataset::ExhaustedSlots& error) {
    return fail(kCheckFailed, error.what(), json, {{"gaps", error.gaps()}});
  } catch (const std::exception& error) {
    return fail(kCheckFailed, error.what(), json);
  }
}

}  // namespace

void Arguments::required(const char* name, std::string& value, const char* help) {
  const auto not_empty = [](const std::string& text) { return text.empty() ? "is empty" : ""; };
  command_.add_option(name, value, help)->required()->check(not_empty);
}

void Arguments::required(const char* name, std::vector<std::string>& values, const char* help) {
  command_.add_option(name, values, help)->required();
}

void Arguments::option(const char* name, std::string& value, const char* help) {
  command_.add_option(name, value, help)->capture_default_str();
}

void Arguments::option(const char* name, std::vector<std::string>& values, const char* help) {
  command_.add_option(name, values, help)->allow_extra_args(false);
}

void Arguments::choice(const char* name, std::string& value,
                       const std::vector<std::string>& choices, const char* help) {
  command_.add_option(name, value, help)->transform(CLI::IsMember(choices, CLI::ignore_case));
}

void Arguments::number(const char* name, int64_t& value, int64_t least, int64_t most,
                       const char* help) {
  command_.add_option(name, value, help)->check(CLI::Range(least, most));
}

void Arguments::flag(const char* name, bool& value, const char* help) {
  command_.add_flag(name, value, help);
}

void note(std::string_view text) {
  fmt::print(stderr, "{}\n", printable(text));
}

int run_program(int argc, char** argv, const std::vector<Command>& commands,
                const dataset::Tasks& tasks) {
  prepare_process();
  CLI::App app("Demonstration datasets that replay, and regenerate byte for byte.", "demoforge");
  app.set_version_flag("--version", std::string(tool_version()));
  app.require_subcommand(1);
  bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
  int64_t workers = default_workers();
  app.add_flag("--json", json, "Print one JSON object on stdout");

  std::map<std::string, Action> actions;
  std::vector<std::string> names;
  for (const Command& command : commands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.summary);
    Arguments arguments(parser);
    actions[command.name] = command.define(arguments);
    names.emplace_back(command.name);
    arguments.number("--workers", workers, 1, kMaxWorkers, "Threads; by default one for each core");
    arguments.flag("--json", json, "Print one JSON object on stdout");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (argc > 1 && argv[1][0] != '-' && !actions.contains(argv[1])) {
      return fail(kBadInput,
                  fmt::format("unknown command {}; did you mean {}?", shorten(argv[1]),
                              nearest(shorten(argv[1]), names)),
                  json);
    }
    return fail(kBadInput, fmt::format("{}; see --help", error.what()), json);
  }
  return run_action(actions.at(app.get_subcommands().front()->get_name()),
                    {tasks, {static_cast<int>(workers), true}}, json);
}

}  // namespace demoforge::tools
