#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "ebb/io/trace/slurm_tres.hpp"
#include "ebb/io/trace/table_format.hpp"

namespace ebb::io {

/// The output of `sacct --parsable2`, with whichever fields were asked for.
class SlurmFormat final : public TableFormat {
 public:
  static constexpr std::string_view command =
      "sacct --parsable2 --format "
      "JobIDRaw,Cluster,Account,User,Partition,Eligible,Start,End,State,AllocTRES,JobName "
      "--allusers --allocations --duplicates --starttime now-30days";

  [[nodiscard]] static bool has_id(const Header& header) {
    return header.has({"JobIDRaw", "JobID"});
  }
  [[nodiscard]] static bool has_times(const Header& header) {
    return header.has({"Start"}) && header.has({"End"});
  }

  explicit SlurmFormat(Header& header)
      : quoted_{header.separator() != '|'},
        only_name_is_free_text_{
            !header.has({"Comment", "AdminComment", "SystemComment", "Constraints", "SubmitLine"})},
        times_{header.take({"Eligible"}), header.take({"Submit"}), header.take({"Start"}),
               header.take({"End"})},
        id_{header.take({"JobIDRaw", "JobID"})},
        cluster_{header.take({"Cluster"})},
        account_{header.take({"Account"})},
        user_{header.take({"User", "UID"})},
        partition_{header.take({"Partition"})},
        name_{header.take({"JobName"})},
        state_{header.take({"State"})},
        resources_{header.take({"AllocTRES", "ReqTRES"})},
        cpus_{header.take({"AllocCPUS", "NCPUS", "ReqCPUS"})},
        nodes_{header.take({"NNodes", "AllocNodes", "ReqNodes"})},
        memory_{header.take({"ReqMem"})} {}

  [[nodiscard]] bool quotes_cells() const override { return quoted_; }
  [[nodiscard]] const TimeColumns& times() const override { return times_; }

  /// sacct does not escape a `|` in a job's name.
  void narrow(Cells& row, std::size_t width) const override {
    if (quoted_) return;
    if (!name_ || !only_name_is_free_text_) {
      throw InputError{fmt::format("a field holds a |, and it is unclear which; run {}", command)};
    }
    const auto first = row.begin() + static_cast<std::ptrdiff_t>(name_.position);
    const auto last = first + static_cast<std::ptrdiff_t>(row.size() - width);
    *first = {first->begin(), last->end()};
    row.erase(first + 1, last + 1);
  }

  void add(const Cells& row, Intake& intake) override {
    const std::string_view id = id_.in(row);
    // A step, such as 17.batch, runs inside its job's allocation.
    if (id.find('.') != std::string_view::npos) {
      intake.leave_out(LeftOut::not_a_job);
      return;
    }
    JobRecord record{{"slurm", std::string{(account_ ? account_ : cluster_).in(row)},
                      std::string{user_.in(row)}}};
    times_.read(row, intake, record);
    record.kind.name = name_.in(row);
    if (!partition_.in(row).empty()) record.kind.labels.emplace_back(partition_.in(row));
    read_size(row, record.kind);
    // "CANCELLED by 1000"
    std::string_view state = state_.in(row);
    record.ending = state_ ? ending_of(ascii::take_until(state, ' ')).value_or(Ending::unfinished)
                           : Ending::success;
    // A requeued job keeps its id, and ids wrap round.
    record.id = fmt::format("{} {} {}", cluster_.in(row), id,
                            record.started_at.value_or(Time{}).time_since_epoch().count());
    intake.add(record);
  }

 private:
  void read_size(const Cells& row, JobKind& kind) const {
    const std::string_view allocated_cpus = slurm_resource(resources_.in(row), "cpu");
    const double count = allocated_cpus.empty() ? read_amount(cpus_.name, cpus_.in(row))
                                                : read_amount(resources_.name, allocated_cpus);
    kind.cpu = as_cpus(count);

    std::string_view memory = slurm_resource(resources_.in(row), "mem");
    const std::string_view field = memory.empty() ? memory_.name : resources_.name;
    if (memory.empty()) memory = memory_.in(row);
    // Before Slurm 21.08, ReqMem is for each CPU or each node.
    double copies = 1;
    if (memory.ends_with('c')) copies = count;
    if (memory.ends_with('n')) copies = std::max(1.0, read_amount(nodes_.name, nodes_.in(row)));
    memory = memory.substr(0, memory.find_last_not_of("cn?") + 1);
    kind.memory = as_mebibytes(copies * slurm_mebibytes(field, memory));
  }

  bool quoted_;
  bool only_name_is_free_text_;
  TimeColumns times_;
  Column id_;
  Column cluster_;
  Column account_;
  Column user_;
  Column partition_;
  Column name_;
  Column state_;
  Column resources_;
  Column cpus_;
  Column nodes_;
  Column memory_;
};

}  // namespace ebb::io
