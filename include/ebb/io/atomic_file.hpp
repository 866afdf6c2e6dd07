#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <string_view>
#include <system_error>

#include "ebb/io/printable.hpp"

namespace ebb::io {
namespace detail {

/// Its calls throw `std::system_error`.
class OpenFile {
 public:
  OpenFile(const std::filesystem::path& path, int flags)
      : path_{path}, descriptor_{::open(path.c_str(), flags | O_CLOEXEC, 0666)} {
    check(descriptor_ >= 0);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { ::close(descriptor_); }

  /// Waits for any other holder. The lock goes when the file is closed, or the process dies.
  void lock() const {
    while (::flock(descriptor_, LOCK_EX) != 0) check(errno == EINTR);
  }

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const auto written = ::write(descriptor_, bytes.data(), bytes.size());
      check(written >= 0 || errno == EINTR);
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  void sync() const { check(::fsync(descriptor_) == 0); }

 private:
  void check(bool done) const {
    if (done) return;
    const std::error_code cause{errno, std::generic_category()};
    throw std::system_error{cause, "cannot write " + printable(path_.string())};
  }

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace detail

/// Replaces a file with `parts`, so that a crash or a power cut leaves the old file or the new one,
/// whole. It keeps the file's permissions and follows a link to it. Throws `std::system_error`.
inline void write_atomically(const std::filesystem::path& path,
                             std::initializer_list<std::string_view> parts) {
  namespace fs = std::filesystem;
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::file_status old = fs::status(target);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    throw std::system_error{std::make_error_code(std::errc::invalid_argument),
                            "cannot replace " + printable(path.string()) + ", which is not a file"};
  }
  // One name for the draft leaves no litter after crashes. The lock keeps two writers out of it.
  const fs::path draft = fs::path{target} += ".new";
  const detail::OpenFile folder{target.parent_path(), O_RDONLY | O_DIRECTORY};
  folder.lock();
  try {
    fs::remove(draft);
    const detail::OpenFile file{draft, O_WRONLY | O_CREAT | O_EXCL};
    if (fs::exists(old)) fs::permissions(draft, old.permissions());
    for (const std::string_view part : parts) file.write(part);
    file.sync();
    fs::rename(draft, target);
  } catch (const std::system_error&) {
    ::unlink(draft.c_str());
    throw;
  }
  folder.sync();
}

}  // namespace ebb::io
