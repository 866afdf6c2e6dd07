#pragma once

#include <chrono>
#include <cstdlib>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "ebb/adapters/process.hpp"
#include "ebb/io/time_text.hpp"

namespace ebb::adapters {

struct AwsCredentials {
  std::string access_key_id{};
  std::string secret_access_key{};
  std::string session_token{};
  Time expires_at = never;
};

/// The first of these environment variables that is set and not empty.
[[nodiscard]] inline std::string first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value && *value != '\0') return value;
  }
  return {};
}

[[nodiscard]] inline AwsCredentials credentials_from_environment() {
  return {first_variable({"AWS_ACCESS_KEY_ID"}), first_variable({"AWS_SECRET_ACCESS_KEY"}),
          first_variable({"AWS_SESSION_TOKEN"})};
}

/// Runs a program that prints credentials as AWS's `credential_process` does. Throws
/// `std::runtime_error`, which never quotes what was printed.
[[nodiscard]] inline AwsCredentials credentials_from(const Command& program) {
  const ProcessResult result = run(program);
  if (!result.succeeded()) throw std::runtime_error{result.problem};
  try {
    const auto printed = nlohmann::json::parse(result.output);
    const auto optional = [&printed](const char* key) {
      return printed.contains(key) && !printed[key].is_null() ? printed[key].get<std::string>()
                                                              : "";
    };
    const std::string expiration = optional("Expiration");
    return {printed.at("AccessKeyId").get<std::string>(),
            printed.at("SecretAccessKey").get<std::string>(), optional("SessionToken"),
            expiration.empty() ? never : io::parse_time(expiration)};
  } catch (const std::exception&) {
    throw std::runtime_error{program.arguments.front() +
                             " did not print credentials in the form of a credential_process"};
  }
}

}  // namespace ebb::adapters
