#pragma once

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/ascii.hpp"
#include "ebb/io/input_error.hpp"
#include "ebb/io/trace/byte_source.hpp"
#include "ebb/io/trace/limits.hpp"

namespace ebb::io {

/// Splits text at LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(ByteSource& source) : source_{source} {}

  /// The next line without its ending, valid until the next call.
  std::optional<std::string_view> next() {
    if (std::exchange(after_return_, false) && source_.peek().starts_with('\n')) source_.consume(1);
    joined_.clear();
    for (std::string_view block = source_.peek(); !block.empty(); block = source_.peek()) {
      std::string_view part = block.substr(0, block.find('\n'));
      part = part.substr(0, part.find('\r'));
      const bool ends = part.size() < block.size();
      source_.consume(part.size() + (ends ? 1 : 0));
      after_return_ = ends && block[part.size()] == '\r';
      if (ends && joined_.empty()) return part;
      if (joined_.append(part).size() > limits::row_bytes) {
        throw InputError{fmt::format("the line is longer than the limit of {} MiB",
                                     limits::row_bytes / limits::mebibyte)};
      }
      if (ends) break;
    }
    if (joined_.empty()) return std::nullopt;
    return joined_;
  }

 private:
  ByteSource& source_;
  std::string joined_;
  bool after_return_ = false;
};

using Cells = std::vector<std::string_view>;

/// Turns lines of CSV into rows of cells.
class CsvCells {
 public:
  /// Without `quoting`, a quote is a character like any other.
  explicit CsvCells(char separator, bool quoting = true)
      : separator_{separator}, quoting_{quoting} {
    csv_init(&parser_, CSV_STRICT);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  }
  CsvCells(const CsvCells&) = delete;
  CsvCells& operator=(const CsvCells&) = delete;
  ~CsvCells() { csv_free(&parser_); }

  /// Whether the last line ended inside quotes, so that its row goes on.
  [[nodiscard]] bool in_quotes() const { return in_quotes_; }

  /// Fills `cells` and returns true if `line` completes a row. They last until the next call.
  bool feed(std::string_view line, Cells& cells) {
    if (!in_quotes_) {
      if (!quoting_ || !opens_quotes(line)) {
        ascii::split(line, separator_, cells);
        return true;
      }
      text_.clear();
      ends_.clear();
      row_bytes_ = 0;
    }
    row_bytes_ += line.size() + 1;
    if (row_bytes_ > limits::row_bytes) {
      throw InputError{fmt::format("a quote is not closed within the limit of {} MiB for a row",
                                   limits::row_bytes / limits::mebibyte)};
    }
    in_quotes_ = true;
    parse(line);
    parse("\n");
    if (in_quotes_) return false;
    cells.clear();
    std::size_t start = 0;
    for (const std::size_t end : ends_) {
      cells.push_back(ascii::trimmed(std::string_view{text_}.substr(start, end - start)));
      start = end;
    }
    return true;
  }

 private:
  /// Most lines have no quoted cell, and splitting those is several times faster than parsing.
  [[nodiscard]] bool opens_quotes(std::string_view line) const {
    for (auto at = line.find('"'); at != std::string_view::npos; at = line.find('"', at + 1)) {
      if (at == 0) return true;
      const std::size_t before = line.find_last_not_of(' ', at - 1);
      if (before == std::string_view::npos || line[before] == separator_) return true;
    }
    return false;
  }

  void parse(std::string_view text) {
    const auto end_cell = [](void* cell, std::size_t size, void* self) {
      CsvCells& row = *static_cast<CsvCells*>(self);
      row.text_ += std::string_view{static_cast<const char*>(cell), size};
      row.ends_.push_back(row.text_.size());
    };
    const auto end_row = [](int, void* self) { static_cast<CsvCells*>(self)->in_quotes_ = false; };
    if (csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this) != text.size()) {
      throw InputError{fmt::format("cell {} has a stray quote; inside quotes, write \"\" for one",
                                   ends_.size() + 1)};
    }
  }

  csv_parser parser_{};
  char separator_;
  bool quoting_;
  bool in_quotes_ = false;
  std::size_t row_bytes_ = 0;
  std::string text_;
  std::vector<std::size_t> ends_;
};

}  // namespace ebb::io
