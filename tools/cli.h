#pragma once

#include <functional>
#include <memory>

#include "demoforge/core/progress.h"
#include "demoforge/export/formats/sink.h"

namespace CLI {
class App;
}

// What the commands share. Only cli.cpp sees CLI11, whose header is slow to compile.
namespace demoforge::tools {

// Declares a command's arguments. The variables are set before its action runs.
class Arguments {
 public:
  explicit Arguments(CLI::App& command) : command_(command) {}

  // A name without dashes is positional.
  void required(const char* name, std::string& value, const char* help);
  void required(const char* name, std::vector<std::string>& values, const char* help);
  void option(const char* name, std::string& value, const char* help);
  void option(const char* name, std::vector<std::string>& values, const char* help);
  void choice(const char* name, std::string& value, const std::vector<std::string>& choices,
              const char* help);
  void number(const char* name, int64_t& value, int64_t least, int64_t most, const char* help);
  void flag(const char* name, bool& value, const char* help);

 private:
  CLI::App& command_;
};

struct Context {
  dataset::Tasks tasks;
  Execution execution;
  exports::SinkMaker make_lerobot_sink;
};

struct Report {
  Json json;         // printed with --json
  std::string text;  // printed without
  bool ok = true;    // else the exit status is 1
};

using Action = std::function<Report(const Context&)>;

struct Command {
  const char* name;
  const char* summary;
  Action (*define)(Arguments&);
};

// Parses, runs and prints. Returns the exit status.
int run_program(int argc, char** argv, const std::vector<Command>& commands, Context context);
// Prints what `work` throws as run_program would, and returns the exit status.
int report_failure(int argc, char** argv, const std::function<void()>& work);

// For a host program: parses and runs, but leaves signals, limits and stdout alone, and throws.
Report run_command(std::vector<std::string> arguments, const std::vector<Command>& commands,
                   Context context);

// A remark for the user, on stderr.
void note(std::string_view text);

}  // namespace demoforge::tools
