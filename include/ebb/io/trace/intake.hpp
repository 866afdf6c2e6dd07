#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ebb/io/time_text.hpp"
#include "ebb/io/trace/amounts.hpp"
#include "ebb/io/trace/trace_builder.hpp"

namespace ebb::io {

/// What an importer works with while it reads one file.
class Intake {
 public:
  Intake(TraceBuilder& builder, std::string file)
      : builder_{builder}, place_{std::move(file)}, order_{builder.options().date_order} {}

  /// Where errors and notes say that they are.
  [[nodiscard]] const Place& place() const { return place_; }
  void move_to(std::size_t line) { place_.line = line; }

  void add(const JobRecord& record) { builder_.add(record, place_); }
  void leave_out(LeftOut reason) { builder_.leave_out(reason); }
  void add_page(std::string_view list, std::size_t on_page, std::size_t total) {
    builder_.pages().add(list, on_page, total, place_);
  }
  void note(std::string_view topic, std::string_view text) { builder_.note(topic, place_, text); }

  [[nodiscard]] bool knows_date_order() const { return order_ != DateOrder::unknown; }

  /// Takes the order that `text` proves, if it is a date that proves one.
  void learn_date_order(std::string_view text) {
    if (knows_date_order() || is_blank(text)) return;
    // Assuming an order spares an exception for each of perhaps a million ambiguous dates.
    for (const DateOrder assumed : {DateOrder::day_first, DateOrder::month_first}) {
      try {
        order_ = scan_time(text, assumed).order;
        return;
      } catch (const InputError&) {
        // If it fits neither, reading the cell in earnest will name what is wrong with it.
        continue;
      }
    }
  }

  /// Throws `AmbiguousDate` until the options or another date in the file have shown the order.
  std::optional<Time> time(std::string_view field, std::string_view text) {
    // Go programs, such as gh, write the year 1 for a time that has not come.
    if (is_blank(text) || text.starts_with("0001-01-01")) return std::nullopt;
    try {
      const WrittenTime written = scan_time(text, order_);
      if (!knows_date_order()) order_ = written.order;
      if (!written.has_seconds) {
        note("seconds",
             "times have no seconds, so short jobs are lost; a spreadsheet drops them "
             "unless the cells' format shows them");
      }
      return written.has_zone ? written.time : from_local(written.time);
    } catch (const AmbiguousDate& error) {
      throw AmbiguousDate{fmt::format("{}: {}", field, error.what())};
    } catch (const InputError& error) {
      throw InputError{fmt::format("{}: {}", field, error.what())};
    }
  }

 private:
  Time from_local(Time reading) {
    if (const auto& zone = builder_.options().time_zone) {
      return reading - zone->offset_at(reading - zone->offset_at(reading));
    }
    note("zone", "times without a zone are read as UTC");
    return reading;
  }

  TraceBuilder& builder_;
  Place place_;
  DateOrder order_;
};

}  // namespace ebb::io
