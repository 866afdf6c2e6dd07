#pragma once

#include <zlib.h>

#include <sstream>
#include <string>
#include <string_view>
#include <utility>

#include "ebb/io/read_trace.hpp"
#include "ebb/io/trace/write_csv.hpp"
#include "support/catch.hpp"

namespace ebb::test {

inline io::ReadResult read_text(const std::string& text, io::ReadOptions options = {}) {
  std::istringstream stream{text};
  io::TraceReader reader{std::move(options)};
  reader.read(stream, "in");
  return std::move(reader).finish();
}

inline std::string as_csv(const Trace& trace) {
  std::string text;
  io::write_csv(trace, [&text](std::string_view line) { text += line; });
  return text;
}

/// What `ebb import` would write below the header.
inline std::string rows_of(const std::string& text, io::ReadOptions options = {}) {
  const std::string csv = as_csv(read_text(text, std::move(options)).trace);
  return csv.substr(csv.find('\n') + 1);
}

inline std::string summary_of(const std::string& text, io::ReadOptions options = {}) {
  return fmt::to_string(fmt::join(io::describe(read_text(text, std::move(options)).summary), "\n"));
}

inline std::string refusal_of(const std::string& text, io::ReadOptions options = {}) {
  try {
    read_text(text, std::move(options));
  } catch (const io::InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// Passes only if `text` holds `part`, and shows both if not.
#define CHECK_HOLDS(text, part)                        \
  do {                                                 \
    const std::string whole_text{text};                \
    INFO(whole_text);                                  \
    CHECK(whole_text.find(part) != std::string::npos); \
  } while (false)

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string whole;
  for (std::size_t i = 0; i < times; ++i) whole += text;
  return whole;
}

inline std::string gzipped(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

/// For ASCII text.
inline std::string utf16(std::string_view text, bool big_endian = false) {
  std::string wide = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char c : text) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

}  // namespace ebb::test
