#include "scenario_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <iterator>
#include <system_error>

#include "config_input.hpp"
#include "ebb/io/enum_names.hpp"
#include "ebb/io/gitlab/replay.hpp"
#include "ebb/io/units.hpp"
#include "ebb/model/validate.hpp"
#include "ebb/sim/synthetic.hpp"

namespace ebb::cli {
namespace {

template <class Amount>
Amount within(Amount amount, Amount least, Amount most, const std::string& text,
              const char* range) {
  if (amount >= least && amount <= most) return amount;
  throw io::InputError{fmt::format("{} is not {}", io::excerpt(text), range)};
}

Cpu parse_cpus(const std::string& text) {
  return Cpu{std::llround(
      1000 * within(io::parse_number(text), 0.001, 1e6, text, "from 0.001 to a million"))};
}

Duration parse_delay(const std::string& text) {
  return within<Duration>(io::parse_duration(text), {}, std::chrono::days{1}, text,
                          "a day or less");
}

std::vector<sim::SoldOut> read_sold_out(const io::Table& replay) {
  std::vector<sim::SoldOut> gaps;
  for (const io::Table& gap : replay.tables("sold_out")) {
    gaps.push_back({.type = gap.text("type").value_or(""),
                    .zone = gap.text("zone").value_or(""),
                    .market = gap.get("market", io::parse_name<Market>),
                    .from = gap.get("from", io::parse_duration).value_or(Duration{}),
                    .until = gap.get("until", io::parse_duration).value_or(forever)});
    if (gaps.back().until <= gaps.back().from) gap.fail("until", "must be after from");
  }
  return gaps;
}

/// A mistyped name would sell nothing out, and nobody would know.
void require_known(const std::vector<sim::SoldOut>& gaps, const Config& config,
                   const io::Table& replay) {
  std::vector<Offer> offers = offers_of(config.storage.host_types);
  for (const PoolConfig& pool : config.pools)
    std::ranges::copy(offers_of(pool.host_types), std::back_inserter(offers));
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const auto is_covered = [&](const Offer& offer) {
      return gaps[i].covers(offer.offering, gaps[i].from);
    };
    if (std::ranges::none_of(offers, is_covered))
      replay.fail(fmt::format("sold_out[{}]", i), "matches no host type, zone and market");
  }
}

void refuse_if_any(const Problems& problems) {
  if (!problems.empty())
    throw io::InputError{problems.front().field + ": " + problems.front().message};
}

}  // namespace

std::vector<Option> ScenarioInput::options() {
  std::vector<Option> all{
      {"--host-cpus", "N", "One host type, on which only CPUs limit what fits (default: 32)",
       [this](const std::string& text) { host_cpu_ = parse_cpus(text); }},
      {"--job-cpus", "N", "The size of jobs that state none (default: 4)",
       [this](const std::string& text) { scenario_.job_cpu = parse_cpus(text); }},
      {"--target-wait", "WAIT",
       "The mean wait that you accept, or a percentile such as p95=60s (default: 15s)",
       [this](const std::string& text) { target_ = io::parse_wait_target(text); }},
      {"--boot", "TIME", "From a launch until the host takes jobs (default: 180s)",
       [this](const std::string& text) { boot_ = parse_delay(text); }},
      {"--tick", "TIME", "How often the autoscaler acts (default: 10s)",
       [this](const std::string& text) { scenario_.tick = parse_delay(text); }},
      {"--warmup", "TIME", "Leave the start of the trace out of the figures (default: 0)",
       [this](const std::string& text) { scenario_.warmup = io::parse_duration(text); }},
      {"--max-hosts", "N", "The size limit of each pool (default: none)",
       [this](const std::string& text) {
         max_hosts_ = within(io::parse_count(text), 1, unlimited, text, "1 or more");
       }},
      {"--price", "AMOUNT", "What a host of --host-cpus costs an hour",
       [this](const std::string& text) {
         price_ = money(within(io::parse_number(text), 1e-6, 1e6, text, "a price above zero"));
       }},
      {"--resume", "TIME", "Allow stopped hosts, which take this long to resume",
       [this](const std::string& text) { resume_ = parse_delay(text); }},
      {"--standby-cost", "SHARE", "What a stopped host costs beside a running one (default: 0.03)",
       [this](const std::string& text) {
         standby_cost_ = within(io::parse_number(text), 0.0, 1.0, text, "from 0 to 1");
       }},
      {"--config", "FILE", "Pools, host types and limits, in TOML",
       [this](const std::string& text) { config_ = text; }},
      {"--gitlab", "FILE",
       "GitLab Runner's config.toml: its limits, and its settings beside better ones. The target "
       "wait is then by default the wait that it gives",
       [this](const std::string& text) { gitlab_.name(text); }},
      gitlab_.timezone_option(),
  };
  std::ranges::move(trace_.options(), std::back_inserter(all));
  return all;
}

Trace ScenarioInput::trace() const {
  Trace trace = is_synthetic() ? sim::synthetic_trace() : trace_.read();
  if (!gitlab()) return trace;
  return io::gitlab::assign_to_runners(trace, *gitlab(), gitlab_slot());
}

Cpu ScenarioInput::gitlab_slot() const {
  if (!host_cpu_) return scenario_.job_cpu;
  int slots = 1;
  for (const auto& runner : gitlab()->runners)
    slots = std::max(slots, runner.capacity_per_instance);
  return std::max(Cpu{host_cpu_->count() / slots}, Cpu{1});
}

sim::Scenario ScenarioInput::scenario() const {
  sim::Scenario scenario = scenario_;
  scenario.config = sim::single_pool(cpus(32));
  if (gitlab()) {
    if (!config_.empty())
      throw UsageError{"--gitlab and --config each describe the fleet; give one"};
    scenario.config = io::gitlab::replay_config(*gitlab(), gitlab_slot());
  } else if (gitlab_.has_timezone()) {
    throw UsageError{"--timezone needs --gitlab"};
  } else if (!config_.empty()) {
    const io::Table file = open_config(config_);
    if (file.has("runners")) throw UsageError{config_ + " is GitLab Runner's; give it to --gitlab"};
    const io::Table replay = file.table("replay");
    scenario.sold_out = read_sold_out(replay);
    scenario.config = load_config(file, scenario.config.owner);
    require_known(scenario.sold_out, scenario.config, replay);
    if (host_cpu_ &&
        (scenario.config.pools.size() > 1 || scenario.config.pools.front().needs_storage)) {
      throw UsageError{"--host-cpus means one pool of one host type, and " + config_ + " has more"};
    }
    if (price_ && !host_cpu_)
      throw UsageError{"give prices in " + config_ + ", with its host types"};
  }
  for (PoolConfig& pool : scenario.config.pools) apply_to(pool);
  refuse_if_any(validate(scenario.autoscaler_config()));
  return scenario;
}

void ScenarioInput::apply_to(PoolConfig& pool) const {
  if (host_cpu_ && !gitlab()) pool.host_types = {{.capacity = {.cpu = *host_cpu_}}};
  if (price_) pool.host_types.front().hourly_price = *price_;
  pool.max_hosts = max_hosts_.value_or(pool.max_hosts);
  pool.boot_time = boot_.value_or(pool.boot_time);
  pool.target_wait = target_.value_or(pool.target_wait);
  if (!resume_ && !standby_cost_) return;
  if (!resume_ && !pool.standby) throw UsageError{"--standby-cost needs --resume"};
  Standby standby = pool.standby.value_or(Standby{});
  standby.resume_time = resume_.value_or(standby.resume_time);
  standby.cost = standby_cost_.value_or(standby.cost);
  pool.standby = standby;
}

void ScenarioInput::require_not_input(const std::string& path) const {
  std::error_code missing;
  if (trace_.includes(path) || std::filesystem::equivalent(path, config_, missing) ||
      std::filesystem::equivalent(path, gitlab_.path(), missing)) {
    throw UsageError{path + " is among the input; write the result somewhere else"};
  }
}

sim::Workload workload_of(const Trace& trace, const sim::Scenario& scenario) {
  sim::Workload workload{trace, scenario};
  if (workload.empty()) {
    throw io::InputError{fmt::format(
        "no job of the trace fits any host type; see --host-cpus, and --job-cpus, which is {:g}",
        to_cpus(scenario.job_cpu))};
  }
  refuse_if_any(validate(scenario, workload));
  return workload;
}

}  // namespace ebb::cli
