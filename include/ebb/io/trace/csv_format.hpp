#pragma once

#include <fmt/format.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/trace/formula.hpp"
#include "ebb/io/trace/table_format.hpp"

namespace ebb::io {

/// ebb's own CSV.
class CsvFormat final : public TableFormat {
 public:
  [[nodiscard]] static bool has_start(const Header& header) {
    return header.has({"started_at", "started", "start_time"});
  }
  [[nodiscard]] static bool has_finish(const Header& header) {
    return header.has({"finished_at", "completed_at", "finished", "end_time"});
  }

  CsvFormat(Header& header, Intake& intake)
      : times_{header.take({"queued_at", "queued"}),
               {},
               header.take({"started_at", "started", "start_time"}),
               header.take({"finished_at", "completed_at", "finished", "end_time"})},
        names_{header.take({"source"}),
               header.take({"org", "organisation", "organization"}),
               header.take({"repo", "repository"}),
               header.take({"workflow", "workflow_name"}),
               header.take({"job_key"}),
               header.take({"job_name", "name", "job"}),
               header.take({"arch", "architecture"})},
        cpus_{header.take({"cpus", "cpu"})},
        memory_{header.take({"memory_mb"})},
        conclusion_{header.take({"conclusion", "status"})},
        labels_{header.take({"labels"})},
        // Where cells are set apart by semicolons, a point may group thousands.
        grouping_marks_{header.separator() == ';' ? ",." : ","} {
    if (std::vector<std::string> ignored = header.not_taken(); !ignored.empty()) {
      constexpr std::size_t most_named = 10;
      if (ignored.size() > most_named) ignored.resize(most_named);
      intake.note("columns", fmt::format("columns not used: {}", fmt::join(ignored, ", ")));
    }
  }

  [[nodiscard]] bool quotes_cells() const override { return true; }
  [[nodiscard]] const TimeColumns& times() const override { return times_; }

  void add(const Cells& row, Intake& intake) override {
    times_.read(row, intake, record_);
    JobKind& kind = record_.kind;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      kind.*kind_names[i] = without_formula_guard(names_[i].in(row));
    }
    kind.cpu = as_cpus(amount(cpus_, row));
    kind.memory = as_mebibytes(amount(memory_, row));
    read_labels(without_formula_guard(labels_.in(row)));
    record_.ending = ending(conclusion_.in(row), intake);
    intake.add(record_);
  }

 private:
  [[nodiscard]] double amount(const Column& column, const Cells& row) const {
    const std::string_view text = column.in(row);
    const std::size_t mark = text.find_first_of(grouping_marks_);
    if (mark >= 1 && mark <= 3 && text.size() == mark + 4 && !text.starts_with('0')) {
      throw InputError{fmt::format(
          "{}: {} is ambiguous: the mark could set apart thousands or decimals; write it without",
          column.name, excerpt(text))};
    }
    return read_amount(column.name, text);
  }

  void read_labels(std::string_view text) {
    record_.kind.labels.clear();
    while (!text.empty()) {
      for (std::string_view part = ascii::take_until(text, ','); !part.empty();) {
        const std::string_view label = ascii::trimmed(ascii::take_until(part, ';'));
        if (!label.empty()) record_.kind.labels.emplace_back(label);
      }
    }
  }

  Ending ending(std::string_view word, Intake& intake) const {
    if (const auto known = ending_of(word)) return *known;
    if (is_blank(word)) return Ending::success;
    intake.note("conclusion", fmt::format("{}: {} and other unknown words count as failure",
                                          conclusion_.name, excerpt(word)));
    return Ending::failure;
  }

  TimeColumns times_;
  std::array<Column, kind_names.size()> names_;
  Column cpus_;
  Column memory_;
  Column conclusion_;
  Column labels_;
  std::string_view grouping_marks_;
  /// Kept between rows so that its strings keep their storage.
  JobRecord record_;
};

}  // namespace ebb::io
