#pragma once

#include <fmt/core.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "ebb/compose/saved.hpp"
#include "ebb/io/atomic_file.hpp"
#include "ebb/io/open_file.hpp"
#include "ebb/predict/hash.hpp"

/// Saved state on disk. A file is one line of text, such as `ebb history 1 LENGTH CHECKSUM`, and
/// then that many bytes.
namespace ebb::io {

inline constexpr int history_version = 1;

template <class T>
concept SavedState = std::same_as<T, SavedHistory> || std::same_as<T, SavedLaunches>;

namespace detail {

template <SavedState State>
inline constexpr std::string_view kind_of =
    std::same_as<State, SavedHistory> ? "history" : "launches";

[[nodiscard]] inline std::string header_for(std::string_view kind, std::string_view body) {
  return fmt::format("ebb {} {} {} {:016x}\n", kind, history_version, body.size(),
                     FieldHash{}.with(body).value());
}

[[noreturn]] inline void refuse_file(const std::filesystem::path& path, std::string_view why) {
  throw InputError{fmt::format("{}: {}", printable(path.string()), why)};
}

[[nodiscard]] inline std::string read_body(const std::filesystem::path& path,
                                           std::string_view kind) {
  std::ifstream file = open_file(path);
  std::array<char, 80> line{};
  file.getline(line.data(), line.size());
  const std::string header = std::string{line.data()} + '\n';
  std::istringstream words{header};
  std::string program;
  std::string saved_kind;
  int version = 0;
  std::size_t length = 0;
  words >> program >> saved_kind >> version >> length;
  if (program != "ebb" || saved_kind != kind) {
    refuse_file(path, fmt::format("is damaged, or is not a file of saved {}", kind));
  }
  if (version > history_version) {
    refuse_file(path, fmt::format("has version {}, from a newer ebb; this one reads version {}",
                                  version, history_version));
  }
  std::error_code unknown_size;
  if (std::filesystem::file_size(path, unknown_size) - header.size() != length || unknown_size) {
    refuse_file(path, "is damaged: it is not the length that was saved");
  }
  std::string body(length, '\0');
  file.read(body.data(), std::ssize(body));
  if (!file || header != header_for(kind, body))
    refuse_file(path, "is damaged: its checksum is wrong");
  return body;
}

}  // namespace detail

/// Throws `InputError` for a file that is missing, damaged or newer.
template <SavedState State>
[[nodiscard]] State read_saved(const std::filesystem::path& path) {
  State state;
  if (from_bytes(detail::read_body(path, detail::kind_of<State>), state)) return state;
  detail::refuse_file(path, "is damaged: its contents make no sense");
}

/// Atomically. Throws `std::system_error`.
template <SavedState State>
void write_saved(const std::filesystem::path& path, const State& state) {
  const std::string body = to_bytes(state);
  write_atomically(path, {detail::header_for(detail::kind_of<State>, body), body});
}

template <class A>
concept Restorable = requires(A scaler, Time now) {
  { scaler.restore(SavedHistory{}, now) } -> std::same_as<bool>;
  scaler.restore(SavedLaunches{}, now);
};

/// Gives `scaler` the history in a file. Throws `InputError`, and then `scaler` is unchanged.
template <Restorable A>
void restore_history(const std::filesystem::path& path, A& scaler, Time now) {
  if (scaler.restore(read_saved<SavedHistory>(path), now)) return;
  detail::refuse_file(path, "was saved by another kind of estimator");
}

/// The two files of a running autoscaler: its history, and beside that its launches under way.
/// A file that is there but cannot be used is never written, so that it can still be rescued.
class HistoryFiles {
 public:
  /// Restores a new `scaler` from whichever of `path` and `path`.launches can be used.
  template <Restorable A>
  HistoryFiles(std::filesystem::path path, A& scaler, Time now)
      : history_{std::move(path)}, launches_{std::filesystem::path{history_.path} += ".launches"} {
    open(history_, [&] { restore_history(history_.path, scaler, now); });
    open(launches_, [&] { scaler.restore(read_saved<SavedLaunches>(launches_.path), now); });
  }

  /// Why each file that was refused was. The autoscaler runs on without it.
  [[nodiscard]] const std::vector<std::string>& refusals() const { return refusals_; }

  /// Throws `std::system_error`, and the last file saved is then still there.
  void save(const SavedHistory& history) const {
    if (history_.writable) write_saved(history_.path, history);
  }

  /// For `ControllerOptions::before_launch`. On a full disk it removes the file instead, since a
  /// restart is safe with no record but not with an old one. If it cannot do either it throws
  /// `std::system_error`, and the launch must not be sent.
  void save(const SavedLaunches& launches) const {
    if (!launches_.writable) return;
    try {
      write_saved(launches_.path, launches);
    } catch (const std::system_error&) {
      std::filesystem::remove(launches_.path);
    }
  }

 private:
  struct File {
    std::filesystem::path path;
    bool writable = true;
  };

  void open(File& file, const auto& restore) {
    std::error_code unknown;
    if (std::filesystem::status(file.path, unknown).type() == std::filesystem::file_type::not_found)
      return;
    try {
      restore();
    } catch (const InputError& error) {
      file.writable = false;
      refusals_.emplace_back(error.what());
    }
  }

  File history_;
  File launches_;
  std::vector<std::string> refusals_;
};

}  // namespace ebb::io
