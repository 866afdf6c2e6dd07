#include "trace_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <string_view>
#include <system_error>
#include <utility>

#include "ebb/io/read_trace.hpp"
#include "ebb/io/units.hpp"

namespace ebb::cli {
namespace {

io::LabelPattern parse_labels(std::string_view text) {
  if (io::ascii::trimmed(text).empty()) throw io::InputError{"the label is empty"};
  return std::string{text};
}

/// Buildkite's labels have an equals sign of their own, so the last one counts.
io::LabelSize parse_label_size(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string_view::npos) {
    throw io::InputError{io::excerpt(text) + " is not like large=16 or large=16:64GiB"};
  }
  std::string_view size = text.substr(equals + 1);
  const Cpu cpu = io::as_cpus(io::parse_number(io::ascii::take_until(size, ':')));
  if (!cpu) throw io::InputError{io::excerpt(text) + " gives no CPUs"};
  return {parse_labels(text.substr(0, equals)), cpu, size.empty() ? Bytes{} : io::parse_size(size)};
}

/// As Unix seconds, 2026 and 20260105 would be in 1970.
Time parse_bound(std::string_view text) {
  if ((text.size() == 4 || text.size() == 8) && std::ranges::all_of(text, io::ascii::is_digit)) {
    throw io::InputError{io::excerpt(text) + " is ambiguous; write a date as 2026-01-05"};
  }
  return io::parse_time(text);
}

io::DateOrder parse_date_order(std::string_view text) {
  if (text == "day-first") return io::DateOrder::day_first;
  if (text == "month-first") return io::DateOrder::month_first;
  throw io::InputError{io::excerpt(text) + " is neither day-first nor month-first"};
}

io::ReadResult read_all(const std::vector<std::string>& paths, const io::ReadOptions& options) {
  io::TraceReader reader{options};
  try {
    for (const std::string& path : paths) {
      if (path == "-") {
        reader.read(std::cin, "<stdin>");
      } else {
        reader.read(path);
      }
    }
  } catch (const io::AmbiguousDate& error) {
    throw io::InputError{
        fmt::format("{}; give --date-order day-first or --date-order month-first", error.what())};
  }
  return std::move(reader).finish();
}

void warn_of_unused_sizes(const Trace& trace, const io::ReadOptions& options) {
  for (const io::LabelSize& size : options.sizes) {
    const auto matches = [&size](const JobKind& kind) { return io::has_labels(kind, size.labels); };
    if (std::ranges::any_of(trace.kinds, matches)) continue;
    fmt::print(stderr, "No job has the labels {} of --label-size.\n", io::excerpt(size.labels));
  }
}

}  // namespace

std::vector<Option> TraceInput::options() {
  using Text = const std::string&;
  return {
      {"TRACE", "",
       "Files or folders of job history: ebb's CSV, or exports from GitHub, GitLab, Buildkite or "
       "sacct, plain or gzipped. - is standard input",
       [this](Text text) { paths_.push_back(text); }, Arity::any_number},
      {"--label", "A[,B]", "Take only jobs with all these labels; * is any text. Repeat for either",
       [this](Text text) { options_.labels.push_back(parse_labels(text)); }, Arity::any_number},
      {"--exclude-label", "A[,B]", "Leave out jobs with all these labels",
       [this](Text text) { options_.excluded_labels.push_back(parse_labels(text)); },
       Arity::any_number},
      {"--label-size", "LABEL=CPUS[:MEMORY]",
       "The size of jobs with a label, such as large=16:64GiB; the first match counts",
       [this](Text text) { options_.sizes.push_back(parse_label_size(text)); }, Arity::any_number},
      {"--since", "TIME", "Take only jobs that arrive from then, such as 2026-01-05",
       [this](Text text) { options_.since = parse_bound(text); }},
      {"--until", "TIME", "Take only jobs that arrive before then",
       [this](Text text) { options_.until = parse_bound(text); }},
      {"--date-order", "ORDER",
       "day-first or month-first, where dates like 03/04/2026 leave it open",
       [this](Text text) { options_.date_order = parse_date_order(text); }},
      {"--trace-timezone", "ZONE", "The zone of the trace's times that have none (default: UTC)",
       [this](Text text) { options_.time_zone = io::load_time_zone(text); }},
  };
}

bool TraceInput::includes(const std::string& file) const {
  std::error_code missing;
  const std::filesystem::path target = std::filesystem::canonical(file, missing);
  return !missing && std::filesystem::is_regular_file(target) &&
         std::ranges::any_of(paths_, [&](const std::string& path) {
           const std::filesystem::path given = std::filesystem::canonical(path, missing);
           return !missing && std::ranges::mismatch(given, target).in1 == given.end();
         });
}

Trace TraceInput::read() const {
  const std::vector<std::string> paths = given() ? paths_ : std::vector<std::string>{"-"};
  io::ReadResult result = read_all(paths, options_);
  for (const std::string& sentence : io::describe(result.summary)) {
    fmt::print(stderr, "{}\n", sentence);
  }
  if (result.trace.jobs.empty()) {
    const bool one_file = paths.size() == 1 && paths.front() != "-";
    const bool narrowed = result.summary.left_out.contains(io::LeftOut::other_labels) ||
                          result.summary.left_out.contains(io::LeftOut::other_dates);
    const char* advice =
        " with the chosen labels and dates; `ebb import` without those flags lists what there is";
    throw io::InputError{fmt::format("{} holds no finished job{}",
                                     one_file ? io::printable(paths.front()) : "the input",
                                     narrowed ? advice : "")};
  }
  warn_of_unused_sizes(result.trace, options_);
  return std::move(result.trace);
}

}  // namespace ebb::cli
