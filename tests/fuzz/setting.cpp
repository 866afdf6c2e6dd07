#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "ebb/io/gitlab/go_duration.hpp"
#include "ebb/io/units.hpp"
#include "ebb/schedule/cron.hpp"
#include "require.hpp"

namespace ebb::fuzz {
namespace {

void check_period(std::string_view text, CronDialect dialect) {
  const ParsedPeriod parsed = parse_period(text, dialect);
  require(parsed.period.has_value() == parsed.error.empty());
  if (!parsed.period) return;
  // The ends of months and of the range of years are where `L`, `W` and `#` do their sums.
  using namespace std::chrono;
  for (const auto date : {1969y / 12 / 31, 2026y / 2 / 1, 2026y / 5 / 29, 2100y / 1 / 1}) {
    require(parsed.period->contains(local_days{date}) || !parsed.period->always());
  }
}

void check_go_duration(std::string_view text) {
  const auto duration = io::gitlab::parse_go_duration(text);
  if (!duration) return;
  require(io::gitlab::parse_go_duration(io::gitlab::format_go_duration(*duration)) == duration);
}

/// Text is either refused in printable words, or gives a value whose own text reads back.
void check_unit(std::string_view text, const auto& parse, const auto& format) {
  std::string written;
  try {
    written = format(parse(text));
  } catch (const io::InputError& error) {
    require(io::printable(error.what()) == error.what());
    return;
  }
  require(format(parse(written)) == written);
}

void check_setting(char parser, std::string_view text) {
  const auto plainly = [](auto number) { return fmt::format("{}", number); };
  if (parser == '5') check_period(text, CronDialect::minutes);
  if (parser == '7') check_period(text, CronDialect::seconds);
  if (parser == 'g') check_go_duration(text);
  if (parser == 'd') check_unit(text, io::parse_duration, io::format_duration);
  if (parser == 's') check_unit(text, io::parse_size, io::format_size);
  if (parser == 'w') check_unit(text, io::parse_wait_target, io::format_wait_target);
  if (parser == 'n') check_unit(text, io::parse_number, plainly);
  if (parser == 'c') check_unit(text, io::parse_count, plainly);
}

}  // namespace
}  // namespace ebb::fuzz

/// Cron periods, Go's durations and ebb's units. The first byte chooses the parser.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input{reinterpret_cast<const char*>(data), size};
  if (!input.empty()) ebb::fuzz::check_setting(input.front(), input.substr(1));
  return 0;
}
