#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "command.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/io/printable.hpp"
#include "ebb/io/suggestion.hpp"

namespace {

using namespace ebb::cli;
namespace io = ebb::io;

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;
constexpr int exit_bad_input = 3;

bool errors_in_colour() {
  const auto variable = [](const char* name) -> std::string_view {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
  };
  return isatty(STDERR_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

int fail(int status, std::string_view message) {
  const std::string line = fmt::format(
      "{} {}\n",
      errors_in_colour() ? "\x1b[1;31mebb:\x1b[0m" : "ebb:", io::printable(message, "\n"));
  std::fputs(line.c_str(), stderr);
  return status;
}

/// CLI11 indents each line of a description, but does not break long ones.
std::string wrapped(std::string text) {
  constexpr std::size_t width = 50;
  for (std::size_t line = 0; text.size() - line > width;) {
    const std::size_t space = text.rfind(' ', line + width);
    if (space == std::string::npos || space < line) break;
    text[space] = '\n';
    line = space + 1;
  }
  return text;
}

void add_option(CLI::App& app, const Option& option) {
  const std::string help = wrapped(option.help);
  if (option.arity == Arity::flag) {
    app.add_flag_callback(option.names, [option] { option.take({}); }, help);
    return;
  }
  const auto take_each = [option](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) option.take(value);
    } catch (const io::InputError& error) {
      throw CLI::ValidationError{option.names, error.what()};
    }
    return true;
  };
  CLI::Option* added = app.add_option(option.names, take_each, help);
  added->type_name(option.value)->required(option.arity == Arity::required);
  if (option.arity == Arity::any_number) {
    added->expected(1, -1)->allow_extra_args(!option.names.starts_with('-'));
  } else if (option.names.starts_with('-')) {
    // A flag at the end of a line overrides one in an alias or a script.
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
}

void add_command(CLI::App& app, const std::string& name, Command& command) {
  CLI::App& subcommand = *app.add_subcommand(name, command.summary());
  subcommand.group("Commands");
  for (const Option& option : command.options()) add_option(subcommand, option);
  std::string footer = "Examples:";
  for (const std::string& example : command.examples()) footer += "\n  " + example;
  subcommand.footer(footer);
}

/// The command that was named, or else the whole program.
const CLI::App& chosen(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : *app.get_subcommands().front();
}

/// A word that nothing took explains more than what went missing because of it.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty()) return error.what();
  const std::string& word = unknown.front();
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : chosen(app).get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    const std::string flag = word.substr(0, word.find('='));
    return "unknown option " + io::excerpt(flag) + io::did_you_mean(flag, known);
  }
  if (&chosen(app) != &app) return "unexpected argument " + io::excerpt(word);
  for (const auto& [name, command] : commands()) known.push_back(name);
  return "unknown command " + io::excerpt(word) + io::did_you_mean(word, known);
}

int run(std::vector<std::string> arguments) {
  CLI::App app{"Autoscale hosts that run finite jobs, and try it on your own history first.",
               "ebb"};
  app.set_version_flag("--version", "ebb " EBB_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const auto& [name, command] : commands()) add_command(app, name, *command);
  app.footer(
      "`ebb help COMMAND` gives a command's options, with examples.\n"
      "Exit status: 0 done, 1 failure, 2 bad command line, 3 bad input.");

  if (arguments.empty()) {
    std::fputs(app.help().c_str(), stderr);
    return exit_usage;
  }
  if (arguments.front() == "help") {
    arguments.erase(arguments.begin());
    if (arguments.empty() || commands().contains(arguments.front()))
      arguments.emplace_back("--help");
  }
  try {
    app.parse(std::vector<std::string>{arguments.rbegin(), arguments.rend()});
    commands().at(chosen(app).get_name())->run();
    return 0;
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    fail(exit_usage, explain(app, error));
  } catch (const UsageError& error) {
    fail(exit_usage, error.what());
  }
  fmt::print(stderr, "Try `ebb {}--help`.\n",
             &chosen(app) == &app ? "" : chosen(app).get_name() + " ");
  return exit_usage;
}

}  // namespace

int main(int argc, char** argv) {
  // `ebb import | head` ends quietly, even under a parent that ignores this signal.
  std::signal(SIGPIPE, SIG_DFL);
  try {
    const int status = run({argv + 1, argv + argc});
    // A full disk must not look like success.
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::system_error{errno, std::generic_category(), "cannot write the result"};
    }
    return status;
  } catch (const io::InputError& error) {
    return fail(exit_bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(exit_failure, "out of memory");
  } catch (const std::exception& error) {
    return fail(exit_failure, error.what());
  }
}
