#pragma once

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "ebb/adapters/ec2/options.hpp"

/// One signed request to EC2's Query API.
namespace ebb::adapters::ec2 {

using Parameters = std::vector<std::pair<std::string, std::string>>;

struct Response {
  /// Zero if no whole response arrived.
  long status = 0;
  std::string body{};
  /// Why none did.
  std::string problem{};
  bool may_have_arrived = true;
};

[[nodiscard]] inline std::string form_of(CURL* curl, const Parameters& parameters) {
  const auto escaped = [curl](const std::string& text) {
    const std::unique_ptr<char, decltype(&curl_free)> result{
        curl_easy_escape(curl, text.c_str(), static_cast<int>(text.size())), curl_free};
    if (!result) throw std::bad_alloc{};
    // As AWS's own clients write a space. moto checks a signature against that spelling.
    std::string spelled = result.get();
    for (auto at = spelled.find("%20"); at != std::string::npos; at = spelled.find("%20", at)) {
      spelled.replace(at, 3, "+");
    }
    return spelled;
  };
  std::string form = "Version=2016-11-15";
  for (const auto& [name, value] : parameters) {
    form += fmt::format("&{}={}", escaped(name), escaped(value));
  }
  return form;
}

inline std::size_t append_to_body(char* data, std::size_t, std::size_t size, void* target) {
  // A page of 1,000 instances takes a few megabytes.
  constexpr std::size_t largest = std::size_t{64} << 20;
  std::string& body = *static_cast<std::string*>(target);
  if (body.size() + size > largest) return 0;
  body.append(data, size);
  return size;
}

[[nodiscard]] inline bool failed_to_connect(CURLcode code) {
  return code == CURLE_URL_MALFORMAT || code == CURLE_COULDNT_RESOLVE_PROXY ||
         code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_CONNECT ||
         code == CURLE_SSL_CONNECT_ERROR || code == CURLE_PEER_FAILED_VERIFICATION ||
         code == CURLE_SSL_CACERT_BADFILE;
}

/// Each request has its own connection. On a reused one libcurl may send twice, and a failure to
/// connect would no longer prove that nothing arrived.
[[nodiscard]] inline Response post(const Ec2Options& options, const AwsCredentials& credentials,
                                   const Parameters& parameters) {
  const std::string& token = credentials.session_token;
  if (std::ranges::any_of(token + credentials.access_key_id, io::ascii::is_space)) {
    return {.problem = "the key id or session token holds white space", .may_have_arrived = false};
  }
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl{curl_easy_init(),
                                                                 curl_easy_cleanup};
  if (!curl) throw std::bad_alloc{};
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers{
      token.empty() ? nullptr
                    : curl_slist_append(nullptr, ("X-Amz-Security-Token: " + token).c_str()),
      curl_slist_free_all};
  const std::string form = form_of(curl.get(), parameters);

  Response response;
  const auto set = [&curl](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  set(CURLOPT_URL, options.url().c_str());
  set(CURLOPT_AWS_SIGV4, fmt::format("aws:amz:{}:ec2", options.region).c_str());
  set(CURLOPT_USERNAME, credentials.access_key_id.c_str());
  set(CURLOPT_PASSWORD, credentials.secret_access_key.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_POSTFIELDS, form.c_str());
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(options.time_limit.count()));
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_WRITEFUNCTION, append_to_body);
  set(CURLOPT_WRITEDATA, &response.body);
  if (!options.ca_bundle.empty()) set(CURLOPT_CAINFO, options.ca_bundle.c_str());

  if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK) {
    return {.problem = curl_easy_strerror(code), .may_have_arrived = !failed_to_connect(code)};
  }
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &response.status);
  return response;
}

}  // namespace ebb::adapters::ec2
