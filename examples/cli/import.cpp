#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "command.hpp"
#include "ebb/io/trace/read_summary.hpp"
#include "ebb/io/trace/write_csv.hpp"
#include "trace_input.hpp"

namespace ebb::cli {
namespace {

void save(const Trace& trace, const std::string& path) {
  const bool to_standard_output = path == "-";
  const auto check = [&](bool done) {
    if (done) return;
    throw std::system_error{errno, std::generic_category(),
                            "cannot write " + (to_standard_output ? "the result" : path)};
  };
  // With T, zlib writes plain bytes.
  const char* mode = path.ends_with(".gz") ? "wb" : "wbT";
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file{
      to_standard_output ? gzdopen(dup(STDOUT_FILENO), mode) : gzopen(path.c_str(), mode), gzclose};
  check(file != nullptr);
  io::write_csv(trace, [&](std::string_view line) {
    check(gzfwrite(line.data(), line.size(), 1, file.get()) == 1);
  });
  check(gzclose(file.release()) == Z_OK);
}

/// The labels say which `--label` and `--label-size` to give next.
void print_summary(const Trace& trace) {
  fmt::print(stderr, "Imported {} that arrived from {} to {}.\n",
             io::counted(trace.jobs.size(), "job"), io::format_time(trace.jobs.front().queued_at),
             io::format_time(trace.jobs.back().queued_at));
  std::vector<std::size_t> runs(trace.kinds.size());
  for (const TraceJob& job : trace.jobs) ++runs[job.kind];
  std::map<std::string_view, std::size_t> jobs_by_label;
  for (std::size_t kind = 0; kind < runs.size(); ++kind) {
    for (const std::string& label : trace.kinds[kind].labels) jobs_by_label[label] += runs[kind];
  }
  std::multimap<std::size_t, std::string_view, std::greater<>> commonest;
  for (const auto& [label, jobs] : jobs_by_label) commonest.emplace(jobs, label);

  constexpr std::size_t most_shown = 12;
  std::vector<std::string> shown;
  for (const auto& [jobs, label] : commonest) {
    if (shown.size() == most_shown) {
      shown.push_back(fmt::format("and {} more", commonest.size() - most_shown));
      break;
    }
    shown.push_back(fmt::format("{} {}", io::excerpt(label), jobs));
  }
  if (!shown.empty()) fmt::print(stderr, "Jobs by label: {}.\n", fmt::join(shown, ", "));
}

class Import final : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Turn job history from GitHub, GitLab, Buildkite or Slurm into ebb's CSV";
  }

  [[nodiscard]] std::vector<std::string> examples() const override {
    return {"ebb import exports/ -o jobs.csv.gz",
            "ebb import jobs.json --label self-hosted --label-size large=16 > jobs.csv",
            "gh run view 1234 --json jobs,workflowName | ebb import -"};
  }

  [[nodiscard]] std::vector<Option> options() override {
    std::vector<Option> all = input_.options();
    all.push_back({"-o,--output", "FILE",
                   "Write here, gzipped if it ends in .gz (default: standard output)",
                   [this](const std::string& path) { output_ = path; }});
    return all;
  }

  void run() override {
    if (!input_.given() && isatty(STDIN_FILENO) != 0) {
      throw UsageError{"name a file or folder to import, or - for standard input"};
    }
    if (input_.includes(output_)) {
      throw UsageError{output_ + " is among the input; write the result somewhere else"};
    }
    const Trace trace = input_.read();
    save(trace, output_);
    print_summary(trace);
  }

 private:
  TraceInput input_;
  std::string output_ = "-";
};

const Registration<Import> registration{"import"};

}  // namespace
}  // namespace ebb::cli
