#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <exception>

#include "command.hpp"
#include "ebb/io/input_error.hpp"

namespace {

using namespace ebb::cli;

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;
constexpr int exit_bad_input = 3;

void add_option(CLI::App& app, const Option& option) {
  if (option.arity == Arity::flag) {
    app.add_flag_callback(option.names, [option] { option.take({}); }, option.help);
    return;
  }
  const auto take_each = [option](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) option.take(value);
    } catch (const ebb::io::InputError& error) {
      throw CLI::ValidationError{option.names, error.what()};
    }
    return true;
  };
  CLI::Option* added = app.add_option(option.names, take_each, option.help);
  added->type_name(option.value)->required(option.arity == Arity::required);
  if (option.arity == Arity::any_number) {
    added->expected(1, -1)->allow_extra_args(!option.names.starts_with('-'));
  }
}

int run(int argc, char** argv) {
  CLI::App app{"Autoscale hosts that run finite jobs, and try it on your own history first.",
               "ebb"};
  app.set_version_flag("--version", "ebb " EBB_VERSION);
  app.require_subcommand(1);
  for (const auto& [name, command] : commands()) {
    CLI::App& subcommand = *app.add_subcommand(name, command->summary());
    for (const Option& option : command->options()) add_option(subcommand, option);
    std::string footer = "Examples:";
    for (const std::string& example : command->examples()) footer += "\n  " + example;
    subcommand.footer(footer);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_usage;
  }
  commands().at(app.get_subcommands().front()->get_name())->run();
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const ebb::io::InputError& error) {
    fmt::print(stderr, "ebb: {}\n", error.what());
    return exit_bad_input;
  } catch (const std::exception& error) {
    fmt::print(stderr, "ebb: {}\n", error.what());
    return exit_failure;
  }
}
