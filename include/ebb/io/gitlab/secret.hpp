#pragma once

#include <string>
#include <utility>

namespace ebb::io::gitlab {

/// Text that no formatter or stream accepts, so that it cannot be printed by accident.
class Secret {
 public:
  Secret() = default;
  explicit Secret(std::string text) : text_{std::move(text)} {}

  [[nodiscard]] const std::string& reveal() const { return text_; }

 private:
  std::string text_;
};

}  // namespace ebb::io::gitlab
