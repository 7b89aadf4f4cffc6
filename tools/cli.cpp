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
  struct sigaction interrupt = {};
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

bool wants_json(int argc, char** argv) {
  return std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
}

class Parser {
 public:
  explicit Parser(const std::vector<Command>& commands) {
    app_.set_version_flag("--version", std::string(tool_version()));
    app_.require_subcommand(1);
    app_.add_flag("--json")->description("Print one JSON object on stdout");
    for (const Command& command : commands) {
      CLI::App& parser = *app_.add_subcommand(command.name, command.summary);
      Arguments arguments(parser);
      actions_[command.name] = command.define(arguments);
      names_.emplace_back(command.name);
      arguments.number("--workers", workers_, 1, kMaxWorkers,
                       "Threads; by default one for each core");
      parser.add_flag("--json")->description("Print one JSON object on stdout");
    }
  }

  // For --help and --version, the report has only text.
  Report run(std::vector<std::string> arguments, Context context) {
    const std::string first = arguments.empty() ? "-" : arguments.front();
    try {
      std::ranges::reverse(arguments);
      app_.parse(arguments);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text);
      return {nullptr, text.str()};
    } catch (const CLI::ParseError& error) {
      if (first.starts_with('-') || actions_.contains(first)) {
        throw InputError("{}; see --help", error.what());
      }
      throw InputError("unknown command {}; did you mean {}? --help lists them", shorten(first),
                       nearest(shorten(first), names_));
    }
    context.execution.workers = static_cast<int>(workers_);
    Report report = actions_.at(app_.get_subcommands().front()->get_name())(context);
    report.json["ok"] = report.ok;
    return report;
  }

 private:
  CLI::App app_{"Demonstration datasets that replay, and regenerate byte for byte.", "demoforge"};
  std::map<std::string, Action> actions_;
  std::vector<std::string> names_;
  int64_t workers_ = default_workers();
};

int run_and_print(const std::function<Report()>& work, bool json) {
  try {
    const Report report = work();
    if (json && !report.json.is_null()) {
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

int run_program(int argc, char** argv, const std::vector<Command>& commands, Context context) {
  prepare_process();
  context.execution.show_progress = true;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto work = [&] { return run_command(arguments, commands, context); };
  return run_and_print(work, wants_json(argc, argv));
}

int report_failure(int argc, char** argv, const std::function<void()>& work) {
  return run_and_print(
      [&] {
        work();
        return Report();
      },
      wants_json(argc, argv));
}

Report run_command(std::vector<std::string> arguments, const std::vector<Command>& commands,
                   Context context) {
  return Parser(commands).run(std::move(arguments), std::move(context));
}

}  // namespace demoforge::tools
