#pragma once

#include <fmt/core.h>

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "ebb/adapters/ec2/credentials.hpp"
#include "ebb/model/validate.hpp"

namespace ebb::adapters {

struct Ec2Options {
  std::string region{};
  /// Empty means the region's public endpoint.
  std::string endpoint{};
  AwsCredentials credentials{};
  /// Replaces `credentials` with what this program prints, again whenever they near their expiry.
  std::vector<std::string> credential_process{};
  /// A file of certificates to trust in place of the system's.
  std::string ca_bundle{};
  /// The subnet to launch in, by zone. A zone that has none is named in the launch itself.
  std::map<std::string, std::string> subnets{};
  /// For each request.
  Duration time_limit = std::chrono::seconds{30};
  /// From 5 to 1,000.
  int page_size = 1000;

  [[nodiscard]] std::string url() const {
    if (!endpoint.empty()) return endpoint;
    return fmt::format("https://ec2.{}.amazonaws.com{}/", region,
                       region.starts_with("cn-") ? ".cn" : "");
  }
};

/// Fills in what is not set from the usual AWS variables. No metadata service is ever asked.
[[nodiscard]] inline Ec2Options with_environment(Ec2Options options) {
  if (options.region.empty()) options.region = first_variable({"AWS_REGION", "AWS_DEFAULT_REGION"});
  if (options.endpoint.empty()) {
    options.endpoint = first_variable({"AWS_ENDPOINT_URL_EC2", "AWS_ENDPOINT_URL"});
  }
  if (options.ca_bundle.empty()) options.ca_bundle = first_variable({"AWS_CA_BUNDLE"});
  const AwsCredentials& given = options.credentials;
  if (given.access_key_id.empty() && given.secret_access_key.empty() &&
      options.credential_process.empty()) {
    options.credentials = credentials_from_environment();
  }
  return options;
}

[[nodiscard]] inline Problems validate(const Ec2Options& options) {
  Problems problems;
  const Checklist check{problems};
  const bool plain = options.region.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") ==
                     std::string::npos;
  check.expect(!options.region.empty() && plain, "region",
               "must be a name such as us-east-1, given here or in AWS_REGION");
  check.expect(options.url().starts_with("https://") || options.url().starts_with("http://"),
               "endpoint", "must begin with https:// or http://");
  const AwsCredentials& keys = options.credentials;
  check.expect(!options.credential_process.empty() ||
                   (!keys.access_key_id.empty() && !keys.secret_access_key.empty()),
               "credentials",
               "need a credential_process, or both keys, given here or in AWS_ACCESS_KEY_ID and "
               "AWS_SECRET_ACCESS_KEY");
  check.positive(options.time_limit, "time_limit");
  check.expect(options.page_size >= 5 && options.page_size <= 1000, "page_size",
               "must be between 5 and 1000");
  return problems;
}

}  // namespace ebb::adapters
