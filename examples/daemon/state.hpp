#pragma once

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <system_error>

#include "ebb/adapters/descriptor.hpp"

namespace ebb::service {

/// Creates the directory and claims it, until the result is destroyed or the process dies.
[[nodiscard]] inline adapters::Descriptor claim(const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) throw std::system_error{error, "cannot create " + directory.string()};
  const std::string path = directory / "lock";
  adapters::Descriptor lock{open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
  if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) return lock;
  if (errno != EWOULDBLOCK) adapters::throw_system_error("cannot lock " + path);
  throw std::runtime_error{"another ebbd is running on " + directory.string()};
}

/// A full log becomes `path`.1, replacing the one before. Throws `std::system_error`.
inline void append_to_log(const std::filesystem::path& path, const std::string& lines) {
  constexpr std::uintmax_t full = std::uintmax_t{64} << 20;
  if (std::filesystem::exists(path) && std::filesystem::file_size(path) >= full) {
    std::filesystem::rename(path, std::filesystem::path{path} += ".1");
  }
  std::ofstream file{path, std::ios::app};
  if (!(file << lines).flush()) adapters::throw_system_error("cannot write " + path.string());
}

}  // namespace ebb::service
