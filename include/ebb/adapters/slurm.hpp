#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ebb/adapters/slurm/jobs.hpp"
#include "ebb/adapters/slurm/nodes.hpp"
#include "ebb/adapters/wall_clock.hpp"
#include "ebb/control/backend.hpp"

namespace ebb::adapters {

/// Slurm, through squeue, sinfo and scontrol. A cordon is a drain.
///
/// A host must join under its cloud id as its node name, or else set its node's comment to
/// `ebb:` and that id.
class SlurmScheduler {
 public:
  explicit SlurmScheduler(const SlurmOptions& options = {})
      : client_{options}, partitions_{options.partitions} {}

  [[nodiscard]] Outcome cordon(const HostId& host) {
    return with_node(host, no_such_node(),
                     [this](const std::string& name, const slurm::Node& node) {
                       // An administrator's own reason for a drain is kept.
                       if (node.is_drained()) return Outcome::done();
                       return control({"update", "NodeName=" + name, "State=DRAIN",
                                       fmt::format("Reason={}", slurm::drain_reason)});
                     });
  }

  [[nodiscard]] Outcome uncordon(const HostId& host) {
    return with_node(host, no_such_node(),
                     [this](const std::string& name, const slurm::Node& node) {
                       if (!node.is_drained()) return Outcome::done();
                       if (node.reason != slurm::drain_reason) {
                         return Outcome::refused(Scope::call, "someone else has drained the node");
                       }
                       return control({"update", "NodeName=" + name, "State=UNDRAIN"});
                     });
  }

  /// Deletes the dynamic node of a host that is gone, which would count against `MaxNodeCount`.
  [[nodiscard]] Outcome forget(const HostId& host) {
    return with_node(host, Outcome::done(), [this](const std::string& name, const auto& node) {
      return node.is({"dynamic_norm"}) ? control({"delete", "NodeName=" + name}) : Outcome::done();
    });
  }

  [[nodiscard]] SchedulerListing list() {
    problem_.clear();
    try {
      // Nodes come first, so every job that started before a drain that we see is listed too.
      read_all_nodes();
      SchedulerListing listing{.coverage = Coverage::complete};
      for (const auto& [name, node] : nodes_) {
        if (node.is_present())
          listing.hosts.push_back({node.host, node.is_drained(), node.is_busy()});
      }
      for (const slurm::JobRow& row : slurm::read_jobs(client_, partitions_)) add(row, listing);
      return listing;
    } catch (const io::InputError& error) {
      problem_ = error.what();
      return {};
    }
  }

  /// What has happened since the last poll, with Slurm's own times. A job that came and went in
  /// between is reported in full. The first poll only takes stock.
  [[nodiscard]] std::vector<Event> poll() {
    std::vector<Event> events;
    try {
      std::unordered_map<std::string, Reported> reported;
      for (const slurm::JobRow& row : slurm::read_jobs(client_, partitions_)) {
        if (!row.served) continue;
        if (reported_) report(row, events);
        reported[row.number] = {row.job.id, row.stage};
      }
      reported_ = std::move(reported);
    } catch (const io::InputError&) {
      // Events are hints, and the next listing will fail for the same cause and say so.
      events.clear();
    }
    return events;
  }

  /// Why the last listing was not complete.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  struct Reported {
    JobId id{};
    slurm::Stage stage{};
  };

  [[nodiscard]] static Outcome no_such_node() {
    return Outcome::refused(Scope::call, "Slurm has no node for this host");
  }

  void read_all_nodes() {
    nodes_ = slurm::read_nodes(client_, nodes_);
    names_.clear();
    for (const auto& [name, node] : nodes_) {
      if (node.is_present() || !names_.contains(node.host)) names_[node.host] = name;
    }
  }

  [[nodiscard]] HostId host_of(const std::string& name) const {
    const auto node = nodes_.find(name);
    return node == nodes_.end() ? HostId{name} : node->second.host;
  }

  /// Looks afresh, since a node's name may have passed to another host.
  template <class Act>
  [[nodiscard]] Outcome with_node(const HostId& host, Outcome if_absent, Act act) {
    try {
      if (!names_.contains(host)) read_all_nodes();
      if (!names_.contains(host)) return if_absent;
      for (const auto& [name, node] : slurm::read_nodes(client_, nodes_, names_.at(host))) {
        if (node.host == host) return act(name, node);
      }
      return if_absent;
    } catch (const io::InputError& error) {
      return Outcome::refused(Scope::call, error.what());
    }
  }

  /// scontrol exits with 1 whether it was refused or lost the reply.
  [[nodiscard]] Outcome control(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "scontrol");
    ProcessResult result = client_.run(std::move(arguments));
    return result.succeeded() ? Outcome::done() : Outcome::unknown(std::move(result.problem));
  }

  void add(const slurm::JobRow& row, SchedulerListing& listing) const {
    if (row.stage == slurm::Stage::finished || !row.served) return;
    if (row.stage == slurm::Stage::running) {
      for (std::size_t i = 0; i < row.nodes.size(); ++i) {
        listing.jobs.push_back({row.part(i), host_of(row.nodes[i]), row.started_at});
      }
      return;
    }
    for (std::size_t i = 0; i < row.width; ++i) {
      listing.jobs.push_back({row.part(i), {}, row.eligible_at, row.stage == slurm::Stage::held});
    }
  }

  void report(const slurm::JobRow& row, std::vector<Event>& events) const {
    using enum slurm::Stage;
    const JobId& id = row.job.id;
    const Time now = wall_clock();
    slurm::Stage was = held;
    if (const auto known = reported_->find(row.number); known != reported_->end()) {
      if (known->second.id == id) {
        was = known->second.stage;
      } else if (known->second.stage != finished) {
        events.emplace_back(JobFinished{known->second.id, now, Conclusion::cancelled});
      }
    }
    if (was == queued && row.stage == held) events.emplace_back(JobHeld{id, now});
    const bool has_started = row.started_at && !row.nodes.empty();
    if (was == held && (row.stage == queued || has_started)) {
      events.emplace_back(
          JobQueued{row.job, row.eligible_at.value_or(row.started_at.value_or(now))});
    }
    if (was < running && has_started) {
      events.emplace_back(JobStarted{id, host_of(row.nodes.front()), *row.started_at});
    }
    if (was != finished && row.stage == finished) {
      events.emplace_back(JobFinished{id, row.finished_at.value_or(now), row.conclusion});
    }
  }

  slurm::Client client_;
  std::vector<std::string> partitions_;
  slurm::Nodes nodes_;
  std::unordered_map<HostId, std::string> names_;
  /// By Slurm's id.
  std::optional<std::unordered_map<std::string, Reported>> reported_;
  std::string problem_;
};

static_assert(Scheduler<SlurmScheduler> && EventSource<SlurmScheduler>);

}  // namespace ebb::adapters
