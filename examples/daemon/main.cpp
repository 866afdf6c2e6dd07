#include <fmt/core.h>
#include <getopt.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <string_view>
#include <tuple>

#include "daemon.hpp"
#include "ebb/io/open_file.hpp"

namespace {

using namespace ebb;

enum Exit : std::uint8_t { done, failure, bad_command_line, bad_input };

constexpr std::string_view help = R"(Usage: ebbd [OPTION...] CONFIG.toml

Scales a fleet of hosts to fit a scheduler's jobs, until it is stopped.

  --check     Check the configuration and exit.
  --dry-run   Say what would be done. Act on nothing and write nothing.
  --once      Exit after one tick, with failure if a listing was not complete.
  --snapshot  Print the hosts and jobs as JSON, for `ebb plan`, and exit.
  --version
  --help

SIGTERM and SIGINT stop it, leaving hosts and jobs running. SIGHUP reloads limits and targets.
Exit status: 0 done, 1 failure, 2 bad command line, 3 bad input.
)";

Exit misused() {
  std::fputs("Try `ebbd --help`.\n", stderr);
  return bad_command_line;
}

Exit start(int argc, char** argv) {
  static constexpr std::array<option, 7> options{{{"check", no_argument, nullptr, 'c'},
                                                  {"dry-run", no_argument, nullptr, 'd'},
                                                  {"once", no_argument, nullptr, 'o'},
                                                  {"snapshot", no_argument, nullptr, 's'},
                                                  {"version", no_argument, nullptr, 'v'},
                                                  {"help", no_argument, nullptr, 'h'}}};
  service::Mode mode;
  bool check = false;
  bool snapshot = false;
  for (int given = 0; (given = getopt_long(argc, argv, "h", options.data(), nullptr)) != -1;) {
    if (given == '?') return misused();
    if (given == 'h' || given == 'v') {
      fmt::print("{}", given == 'h' ? help : "ebbd " EBB_VERSION "\n");
      return done;
    }
    check = check || given == 'c';
    snapshot = snapshot || given == 's';
    mode.dry_run = mode.dry_run || given == 'd';
    mode.once = mode.once || given == 'o';
  }
  if (argc - optind != 1) {
    std::fputs("ebbd: expected one configuration file\n", stderr);
    return misused();
  }

  // Paths in the file are relative to it, so it means the same wherever ebbd is started.
  std::ignore = io::open_file(argv[optind]);
  const std::filesystem::path file = std::filesystem::absolute(argv[optind]);
  std::filesystem::current_path(file.parent_path());
  const service::Settings settings = service::read_settings(file);
  if (check) {
    fmt::print("The file is valid. To try its backends, use --dry-run --once.\n");
    return done;
  }
  const bool went_well =
      snapshot ? service::print_snapshot(settings) : service::run(settings, mode);
  return went_well ? done : failure;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return start(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ebbd: %s\n", error.what());
    return dynamic_cast<const io::InputError*>(&error) ? bad_input : failure;
  }
}
