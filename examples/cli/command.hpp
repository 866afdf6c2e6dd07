#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace ebb::cli {

/// A command line that makes no sense as a whole, such as one with two flags that clash.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Arity : std::uint8_t { flag, optional, required, any_number };

/// A flag or argument, described without CLI11 so that only main.cpp pays for compiling it.
struct Option {
  /// `--boot` or `-o,--output`; a name without dashes is positional.
  std::string names{};
  /// What help calls the value.
  std::string value{};
  std::string help{};
  /// Called once for each value. Throws `io::InputError` on a bad one.
  std::function<void(const std::string&)> take{};
  Arity arity = Arity::optional;
};

inline Option flag(std::string names, std::string help, bool& target) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; },
          Arity::flag};
}

class Command {
 public:
  virtual ~Command() = default;

  [[nodiscard]] virtual std::string summary() const = 0;
  [[nodiscard]] virtual std::vector<std::string> examples() const = 0;
  [[nodiscard]] virtual std::vector<Option> options() = 0;
  /// Throws `io::InputError` for input that the user must mend, or `UsageError`.
  virtual void run() = 0;
};

inline std::map<std::string, std::unique_ptr<Command>>& commands() {
  static std::map<std::string, std::unique_ptr<Command>> by_name;
  return by_name;
}

/// A constant of this type adds a command, so that each command is one file.
template <std::derived_from<Command> Concrete>
struct Registration {
  explicit Registration(const char* name) { commands()[name] = std::make_unique<Concrete>(); }
};

}  // namespace ebb::cli
