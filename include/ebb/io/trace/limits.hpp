#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

/// Input past any of these is refused. docs/traces.md states them.
namespace ebb::io::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// A row of a table, with any line breaks inside its quotes.
inline constexpr std::size_t row_bytes = mebibyte;
inline constexpr std::size_t lines_above_header = 100;
/// One string or number, with the white space before it.
inline constexpr std::size_t json_value_bytes = 16 * mebibyte;
inline constexpr std::size_t json_depth = 64;
/// What is held of a JSON object until it closes, or of rows until a date shows its order.
inline constexpr std::size_t held_bytes = 256 * mebibyte;

/// Deflate cannot pass 1,032 to 1, and one row repeated for ever reaches about 400.
inline constexpr std::uint64_t expansion = 500;
inline constexpr std::uint64_t expansion_free_bytes = 16 * mebibyte;

inline constexpr std::size_t jobs = 12'000'000;
/// The memory that distinct jobs take, with their names and labels.
inline constexpr std::size_t kind_bytes = 600 * mebibyte;
inline constexpr double amount = 1e12;

/// A job's wait, its run, and the silence between a few stray jobs and all the others.
inline constexpr std::chrono::days interval{180};
/// From the first arrival to the last.
inline constexpr std::chrono::years span{10};

}  // namespace ebb::io::limits
