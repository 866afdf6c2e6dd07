#pragma once

#include <stdexcept>

namespace ebb::io {

/// Input that cannot be used. The message names the file, line and field, where there are any.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ebb::io
