#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/trace/csv_format.hpp"
#include "ebb/io/trace/slurm_format.hpp"
#include "ebb/io/trace/table_format.hpp"

namespace ebb::io {

/// Reads a table as people save them: it finds the header, the separator and the order of dates.
class TableReader {
 public:
  TableReader(ByteSource& source, Intake& intake) : lines_{source}, intake_{intake} {}

  void read() {
    if (!find_header()) return;
    CsvCells csv{header_->separator(), format_->quotes_cells()};
    Cells row;
    while (const auto line = next_line(csv.in_quotes())) {
      if (csv.feed(*line, row) && holds_data(row)) add(row);
    }
    if (csv.in_quotes()) throw InputError{"a quote is never closed"};
    // If no date has shown the order, the first of these says so.
    release_held_rows();
  }

 private:
  struct HeldRow {
    std::size_t line = 0;
    std::vector<std::string> cells{};
  };

  /// Errors name the line on which a row starts.
  std::optional<std::string_view> next_line(bool continues_row = false) {
    ++line_;
    if (!continues_row) intake_.move_to(line_);
    return lines_.next();
  }

  /// False if there is nothing but white space.
  bool find_header() {
    std::size_t titles = 0;
    std::size_t bytes = 0;
    std::size_t nearest_line = 1;
    std::string problem =
        "found no header with started_at and finished_at, and this is neither "
        "JSON nor the output of sacct --parsable2";
    while (const auto line = next_line()) {
      if (ascii::trimmed(*line).empty()) continue;
      bytes += line->size();
      if (bytes > limits::row_bytes) break;
      if (line->find('\0') != std::string_view::npos) {
        throw InputError{"this is not text; save it as CSV, in UTF-8 or with a byte-order mark"};
      }
      for (const char separator : {',', ';', '\t', '|'}) {
        header_ = as_header(*line, separator);
        if (choose_format()) return true;
        if (auto missing = missing_from(*header_, *line)) {
          problem = std::move(*missing);
          nearest_line = line_;
        }
      }
      if (++titles > limits::lines_above_header) break;
    }
    if (titles == 0) return false;
    intake_.move_to(nearest_line);
    throw InputError{problem};
  }

  /// A title need not be valid CSV, and then it has no columns.
  static Header as_header(std::string_view line, char separator) {
    CsvCells csv{separator};
    Cells cells;
    try {
      csv.feed(line, cells);
    } catch (const InputError&) {
      cells.clear();
    }
    return {cells, separator};
  }

  bool choose_format() {
    if (CsvFormat::has_start(*header_) && CsvFormat::has_finish(*header_)) {
      format_ = std::make_unique<CsvFormat>(*header_, intake_);
    } else if (SlurmFormat::has_id(*header_) && SlurmFormat::has_times(*header_)) {
      format_ = std::make_unique<SlurmFormat>(*header_);
    }
    return format_ != nullptr;
  }

  /// What a line that is nearly a header lacks.
  static std::optional<std::string> missing_from(const Header& header, std::string_view line) {
    if (CsvFormat::has_start(header)) return "finished_at: the header has no such column";
    if (CsvFormat::has_finish(header)) return "started_at: the header has no such column";
    if (ascii::trimmed(line).starts_with("JobID") ||
        (SlurmFormat::has_times(header) && header.separator() == '|')) {
      return fmt::format("sacct's output needs JobID, Start and End, set apart by |; run {}",
                         SlurmFormat::command);
    }
    return std::nullopt;
  }

  bool holds_data(Cells& row) const {
    const auto empty = [](std::string_view cell) { return cell.empty(); };
    const std::size_t width = header_->width();
    if (std::ranges::all_of(row, empty)) return false;
    if (row.size() != width && row.front().starts_with('#')) return false;
    if (row.size() > width) format_->narrow(row, width);
    while (row.size() > width && row.back().empty()) row.pop_back();
    if (row.size() != width) {
      throw InputError{
          fmt::format("the row has {}, and the header {}", counted(row.size(), "cell"), width)};
    }
    return !header_->is_repeated_by(row, format_->times().started);
  }

  void add(const Cells& row) {
    try {
      if (held_.empty()) {
        format_->add(row, intake_);
        return;
      }
    } catch (const AmbiguousDate&) {
      // 03/04/2026 waits for a date such as 25/04/2026, and later rows wait behind it.
      hold(row);
      return;
    }
    hold(row);
  }

  void hold(const Cells& row) {
    held_.push_back({intake_.place().line, {row.begin(), row.end()}});
    for (const std::string_view cell : row) held_bytes_ += sizeof(std::string) + cell.size();
    const TimeColumns& times = format_->times();
    for (const Column& column : {times.queued, times.submitted, times.started, times.finished}) {
      intake_.learn_date_order(column.in(row));
    }
    if (intake_.knows_date_order() || held_bytes_ > limits::held_bytes) release_held_rows();
  }

  void release_held_rows() {
    for (; !held_.empty(); held_.pop_front()) {
      intake_.move_to(held_.front().line);
      const std::vector<std::string>& cells = held_.front().cells;
      format_->add({cells.begin(), cells.end()}, intake_);
    }
  }

  Lines lines_;
  Intake& intake_;
  std::size_t line_ = 0;
  std::optional<Header> header_;
  std::unique_ptr<TableFormat> format_;
  std::deque<HeldRow> held_;
  std::size_t held_bytes_ = 0;
};

}  // namespace ebb::io
