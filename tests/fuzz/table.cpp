#include <cstddef>
#include <cstdint>
#include <string>

#include "check_reading.hpp"

/// CSV and sacct's output, with their times and numbers, in every encoding and under gzip.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input{data, data + size};
  if (!ebb::io::JsonReader::recognises(input)) ebb::fuzz::check_reading(input);
  return 0;
}
