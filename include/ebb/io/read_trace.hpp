#pragma once

#include <algorithm>
#include <charconv>
#include <istream>
#include <string>
#include <unordered_map>

#include "ebb/io/time_text.hpp"
#include "ebb/io/trace/rows.hpp"
#include "ebb/model/trace.hpp"

namespace ebb::io {

/// Gathers the jobs of CSV files into one trace.
class TraceReader {
 public:
  void read(std::istream& stream, const std::string& name) {
    std::size_t line = 1;
    try {
      const auto source = open_text(stream);
      Lines lines{*source};
      CsvCells csv{','};
      for (; const auto text = lines.next(); ++line) {
        if (!csv.feed(*text, cells_) || text->empty()) continue;
        if (cells_.size() != 13) throw InputError{"expected 13 cells"};
        if (line > 1) add_row();
      }
    } catch (const InputError& error) {
      throw InputError{fmt::format("{}:{}: {}", name, line, error.what())};
    }
  }

  [[nodiscard]] std::size_t left_out() const { return left_out_; }

  Trace finish() {
    std::ranges::stable_sort(trace_.jobs, {}, &TraceJob::queued_at);
    return std::move(trace_);
  }

 private:
  [[nodiscard]] Time time(std::size_t cell, std::string_view field) const {
    try {
      return parse_time(cells_[cell]);
    } catch (const InputError& error) {
      throw InputError{fmt::format("{}: {}", field, error.what())};
    }
  }

  [[nodiscard]] double amount(std::size_t cell, std::string_view field) const {
    const std::string_view text = cells_[cell];
    double value = 0;
    if (!text.empty() && std::from_chars(text.begin(), text.end(), value).ptr != text.end()) {
      throw InputError{fmt::format("{}: {} is not a number", field, excerpt(text))};
    }
    return value;
  }

  void add_row() {
    const std::string_view conclusion = cells_[12];
    TraceJob job;
    if (conclusion != "skipped" && !cells_[1].empty() && !cells_[2].empty()) {
      job.started_at = time(1, "started_at");
      job.finished_at = time(2, "finished_at");
      job.queued_at = cells_[0].empty() ? job.started_at : time(0, "queued_at");
    }
    if (job.finished_at <= job.started_at) {
      ++left_out_;
      return;
    }
    if (!conclusion.empty() && conclusion != "success") {
      job.conclusion = conclusion == "cancelled" ? Conclusion::cancelled : Conclusion::failure;
    }
    key_.clear();
    for (std::size_t i = 3; i < 12; ++i) key_.append(cells_[i]).push_back('\0');
    const auto [entry, added] = kinds_.try_emplace(key_, static_cast<std::uint32_t>(kinds_.size()));
    if (added) {
      const auto text = [this](std::size_t cell) { return std::string{cells_[cell]}; };
      trace_.kinds.push_back({text(3), text(4), text(5), text(6), text(7), text(8), text(9),
                              millicpus(std::llround(amount(10, "cpus") * 1000)),
                              mebibytes(std::llround(amount(11, "memory_mb")))});
    }
    job.kind = entry->second;
    trace_.jobs.push_back(job);
  }

  Cells cells_;
  std::string key_;
  std::unordered_map<std::string, std::uint32_t> kinds_;
  Trace trace_;
  std::size_t left_out_ = 0;
};

}  // namespace ebb::io
