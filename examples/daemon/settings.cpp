#include "settings.hpp"

#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/config.hpp"

namespace ebb::service {
namespace {

Duration read_period(const io::Table& table, const char* key, Duration usual) {
  const Duration period = table.get(key, io::parse_duration).value_or(usual);
  if (period <= Duration{} || period > std::chrono::hours{24}) {
    table.fail(key, "must be above zero and at most a day");
  }
  return period;
}

/// Whether the side is of the kind that is built in, rather than a program.
bool is_built_in(const io::Table& side, std::string_view built_in) {
  const std::string kind = side.text("kind").value_or("");
  if (kind != built_in && kind != "program") {
    side.fail("kind", fmt::format(R"(must be "{}" or "program")", built_in));
  }
  return kind == built_in;
}

std::vector<std::string> read_arguments(const io::Table& table, const char* key) {
  std::vector<std::string> arguments = table.texts(key);
  if (arguments.size() == 1 && arguments.front().find(' ') != std::string::npos &&
      !std::filesystem::exists(arguments.front())) {
    table.fail(key, R"(no shell reads this, so write it as a list: ["program", "argument"])");
  }
  return arguments;
}

adapters::Command read_program(const io::Table& side) {
  adapters::Command command{read_arguments(side, "command")};
  if (command.arguments.empty()) side.fail("command", "must be given");
  command.time_limit = read_period(side, "time_limit", command.time_limit);
  return command;
}

adapters::Ec2Options read_ec2(const io::Table& side) {
  const auto text = [&side](const char* key) { return side.text(key).value_or(""); };
  adapters::Ec2Options options{
      .region = text("region"),
      .endpoint = text("endpoint"),
      .credentials = {text("access_key_id"), text("secret_access_key"), text("session_token")},
      .credential_process = read_arguments(side, "credential_process"),
      .ca_bundle = text("ca_bundle")};
  for (const auto& [zone, subnet] : side.pairs("subnets")) options.subnets[zone] = subnet;
  options.time_limit = read_period(side, "time_limit", options.time_limit);
  options.page_size = side.get("page_size", io::parse_count).value_or(options.page_size);
  return adapters::with_environment(std::move(options));
}

adapters::SlurmOptions read_slurm(const io::Table& side) {
  adapters::SlurmOptions options{.directory = side.text("directory").value_or(""),
                                 .config_file = side.text("config_file").value_or("")};
  options.time_limit = read_period(side, "time_limit", options.time_limit);
  return options;
}

}  // namespace

Settings read_settings(const std::filesystem::path& file) {
  const io::Table top = io::read_toml(file);
  Settings settings{.file = file};

  const io::Table cloud = top.table("cloud");
  if (is_built_in(cloud, "ec2")) {
    settings.cloud = read_ec2(cloud);
  } else {
    settings.cloud = read_program(cloud);
  }
  const io::Table scheduler = top.table("scheduler");
  if (is_built_in(scheduler, "slurm")) {
    settings.scheduler = read_slurm(scheduler);
  } else {
    settings.scheduler = read_program(scheduler);
  }

  const io::Table daemon = top.table("daemon");
  settings.interval = read_period(daemon, "interval", settings.interval);
  settings.save_interval = read_period(daemon, "save_interval", settings.save_interval);
  settings.state_directory = daemon.text("state_directory")
                                 .value_or(std::filesystem::path{file}.replace_extension("state"));
  if (settings.state_directory.empty()) daemon.fail("state_directory", "must not be empty");
  settings.metrics_file =
      daemon.text("metrics_file").value_or(settings.state_directory / "ebb.prom");

  // This refuses mistyped keys, which explain more than what is missing because of them.
  settings.config = io::read_config(top);
  if (const auto* ec2 = std::get_if<adapters::Ec2Options>(&settings.cloud)) {
    for (const Problem& problem : validate(*ec2)) cloud.fail(problem.field, problem.message);
  }
  if (auto* slurm = std::get_if<adapters::SlurmOptions>(&settings.scheduler)) {
    for (const PoolConfig& pool : settings.config.pools) {
      slurm->partitions.insert(slurm->partitions.end(), pool.labels.begin(), pool.labels.end());
    }
  }
  return settings;
}

}  // namespace ebb::service
