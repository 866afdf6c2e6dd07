#include "report_input.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string_view>
#include <system_error>
#include <utility>

#include "ebb/io/ascii.hpp"
#include "ebb/io/atomic_file.hpp"
#include "progress.hpp"
#include "report_data.hpp"

namespace ebb::cli {

/// The whole page but its data. The build makes it from the files in report/.
extern const std::string_view report_page;

namespace {

void write_report_page(const std::string& path, const nlohmann::ordered_json& data) {
  // With no `<` in it, nothing in the data can end its script element.
  std::string json;
  for (const char c : data.dump()) json += c == '<' ? "\\u003c" : std::string{c};
  constexpr std::string_view slot = "{/*data*/}";
  const std::size_t at = report_page.find(slot);
  io::write_atomically(path,
                       {report_page.substr(0, at), json, report_page.substr(at + slot.size())});
}

std::string indented_paragraph(const std::string& text) {
  constexpr std::size_t width = 96;
  std::string lines;
  std::string line;
  std::istringstream words{text};
  for (std::string word; words >> word; line += ' ' + word) {
    // A number stays with its unit.
    if (!line.empty() && line.size() + word.size() >= width && !io::ascii::is_digit(line.back()))
      lines += ' ' + std::exchange(line, {}) + '\n';
  }
  return line.empty() ? lines : lines + ' ' + line + '\n';
}

std::string saving_summary(const Subject& subject, const Study& study) {
  const io::report::Verdict verdict = verdict_on(study.saving);
  const std::vector<std::string> assumed = assumptions(subject, study);
  std::string text = '\n' + verdict.headline + '\n' + indented_paragraph(verdict.amounts) +
                     indented_paragraph(assumed[0] + ' ' + assumed[1]);
  for (const std::string& caution : verdict.cautions) text += indented_paragraph(caution);
  return text + indented_paragraph(verdict.placement);
}

}  // namespace

std::vector<Option> ReportInput::options() {
  std::vector<Option> all = baseline_.options();
  all.insert(all.begin(), {"--report", "FILE.html",
                           "Write the saving, charts and a configuration as one offline page",
                           [this](const std::string& path) {
                             if (path.empty()) throw io::InputError{"the file's name is empty"};
                             path_ = path;
                           }});
  return all;
}

void ReportInput::check(const ScenarioInput& input) const {
  baseline_.check();
  if (input.gitlab() && baseline_.given()) {
    throw UsageError{
        "--gitlab is your present set-up, so leave out --fixed-hosts, --spare-hosts and "
        "--idle-time"};
  }
  if (path_.empty()) return;
  // `--report jobs.csv` would otherwise put a page about made-up jobs in the trace's place.
  const std::filesystem::path file = std::filesystem::absolute(path_);
  if (file.extension() != ".html" && file.extension() != ".htm")
    throw UsageError{"--report needs a name that ends in .html, not " + io::excerpt(path_)};
  input.require_not_input(path_);
  if (access(file.parent_path().c_str(), W_OK) != 0)
    throw std::system_error{errno, std::generic_category(), "cannot write " + io::printable(path_)};
}

void ReportInput::run(Subject subject) {
  if (path_.empty() && !baseline_.given()) return;
  // Unless they name a target, that is the wait that the operator has now.
  if (subject.gitlab)
    subject.scenario = aiming_at(subject.gitlab->savings.target, subject.scenario);
  {
    Progress progress{"Measuring the saving"};
    progress.show(0);
    const Study study = study_saving(subject, baseline_);
    saving_ = study.saving;
    summary_ = saving_summary(subject, study);
    if (path_.empty()) return;
    progress.show(0.5);
    write_report_page(path_, report_data(subject, study));
  }
  fmt::print(stderr, "Wrote {}.\n", io::printable(path_));
}

void ReportInput::add_to(nlohmann::ordered_json& json) const {
  if (saving_) json["saving"] = saving_json(*saving_);
}

}  // namespace ebb::cli
