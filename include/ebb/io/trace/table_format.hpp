#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "ebb/io/ascii.hpp"
#include "ebb/io/trace/intake.hpp"
#include "ebb/io/trace/rows.hpp"

namespace ebb::io {

/// A column that a table may have. Where it has not, every cell is empty.
struct Column {
  std::string_view name{};
  std::size_t position = std::numeric_limits<std::size_t>::max();

  explicit operator bool() const { return position != Column{}.position; }
  [[nodiscard]] std::string_view in(const Cells& row) const {
    return position < row.size() ? row[position] : std::string_view{};
  }
  [[nodiscard]] std::optional<Time> time(const Cells& row, Intake& intake) const {
    return intake.time(name, in(row));
  }
};

/// A table's first row. Names match by their letters and digits alone, in either case.
class Header {
 public:
  using Names = std::initializer_list<std::string_view>;

  Header(const Cells& cells, char separator)
      : separator_{separator}, titles_{cells.begin(), cells.end()}, taken_(cells.size()) {
    for (const std::string_view title : cells) keys_.push_back(key_of(title));
  }

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] std::size_t width() const { return keys_.size(); }

  [[nodiscard]] bool has(Names names) const {
    return std::ranges::any_of(
        names, [this](std::string_view name) { return std::ranges::count(keys_, key_of(name)); });
  }

  /// The column with the first of `names` that is there. The names must outlive it.
  Column take(Names names) {
    for (const std::string_view name : names) {
      const auto found = std::ranges::find(keys_, key_of(name));
      if (found == keys_.end()) continue;
      if (std::ranges::count(keys_, *found) > 1) {
        throw InputError{fmt::format("{}: the header has this column twice", name)};
      }
      const auto position = static_cast<std::size_t>(found - keys_.begin());
      taken_[position] = true;
      return {name, position};
    }
    return {*names.begin()};
  }

  [[nodiscard]] std::vector<std::string> not_taken() const {
    std::vector<std::string> titles;
    for (std::size_t i = 0; i < width(); ++i) {
      if (!taken_[i] && !keys_[i].empty()) titles.push_back(excerpt(titles_[i]));
    }
    return titles;
  }

  /// Whether `row` is this header again, as in files that were joined.
  [[nodiscard]] bool is_repeated_by(const Cells& row, const Column& time) const {
    const std::string_view cell = time.in(row);
    return !cell.empty() && !ascii::is_digit(cell.front()) &&
           std::ranges::equal(row, keys_, {}, key_of);
  }

 private:
  static std::string key_of(std::string_view title) {
    std::string key;
    for (const char c : title) {
      if (ascii::is_letter(c) || ascii::is_digit(c)) key += ascii::lower(c);
    }
    return key;
  }

  char separator_;
  std::vector<std::string> titles_;
  std::vector<std::string> keys_;
  std::vector<bool> taken_;
};

/// The columns that hold a table's times.
struct TimeColumns {
  Column queued{};
  Column submitted{};
  Column started{};
  Column finished{};

  void read(const Cells& row, Intake& intake, JobRecord& record) const {
    record.queued_at = queued.time(row, intake);
    record.submitted_at = submitted.time(row, intake);
    record.started_at = started.time(row, intake);
    record.finished_at = finished.time(row, intake);
  }
};

/// What the rows of one sort of table mean.
class TableFormat {
 public:
  virtual ~TableFormat() = default;

  [[nodiscard]] virtual bool quotes_cells() const = 0;
  [[nodiscard]] virtual const TimeColumns& times() const = 0;
  /// A chance to rejoin the cells of a row that is wider than the header.
  virtual void narrow(Cells& /*row*/, std::size_t /*width*/) const {}
  /// If it throws `AmbiguousDate` it has had no effect, and the row may come again.
  virtual void add(const Cells& row, Intake& intake) = 0;
};

}  // namespace ebb::io
