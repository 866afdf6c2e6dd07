#pragma once

#include <fmt/core.h>

#include <chrono>
#include <exception>
#include <pugixml.hpp>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "ebb/adapters/ec2/errors.hpp"
#include "ebb/adapters/ec2/instances.hpp"
#include "ebb/adapters/redaction.hpp"
#include "ebb/adapters/wall_clock.hpp"
#include "ebb/control/backend.hpp"

namespace ebb::adapters {

/// One region of Amazon EC2. A host's id is its instance id, and a host type's name is its
/// instance type. It never retries: the autoscaler does, with the same token.
class Ec2Cloud {
 public:
  /// Throws what `require_valid` does.
  explicit Ec2Cloud(Ec2Options options) : options_{std::move(options)} {
    require_valid(validate(options_));
    if (!options_.credential_process.empty()) options_.credentials.expires_at = long_ago;
  }

  [[nodiscard]] Outcome launch(const Launch& launch) {
    for (const auto& [name, value] : launch.options) {
      if (ec2::is_reserved(name)) {
        return Outcome::refused(Scope::offering,
                                fmt::format("the launch option {} is ebb's own to set", name));
      }
    }
    Reply reply = call(ec2::run_instances(launch, options_), secrets_in(launch.options));
    for (const pugi::xml_node instance : reply.root().child("instancesSet").children("item")) {
      const std::string_view id = instance.child_value("instanceId");
      if (!id.empty()) reply.outcome.hosts.emplace_back(id);
    }
    return std::move(reply.outcome);
  }

  [[nodiscard]] Outcome terminate(const HostId& host) { return order("TerminateInstances", host); }
  [[nodiscard]] Outcome stop(const HostId& host) { return order("StopInstances", host); }
  [[nodiscard]] Outcome resume(const HostId& host) { return order("StartInstances", host); }

  [[nodiscard]] CloudListing list(const std::string& owner) {
    CloudListing listing;
    problem_.clear();
    try {
      std::set<std::string> pages;
      for (std::string page; !(page = read_page(owner, page, listing)).empty();) {
        constexpr std::size_t most_pages = 10'000;
        if (!pages.insert(page).second || pages.size() > most_pages) {
          throw io::InputError{"the pages never end"};
        }
      }
      listing.coverage = Coverage::complete;
    } catch (const io::InputError& error) {
      problem_ = error.what();
    }
    return listing;
  }

  /// Why the last listing was not complete.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  struct Reply {
    Outcome outcome{};
    /// Empty unless the outcome is done.
    pugi::xml_document document{};

    [[nodiscard]] pugi::xml_node root() const { return document.document_element(); }
  };

  /// One id to a call, since a bad one fails a whole batch.
  [[nodiscard]] Outcome order(const char* action, const HostId& host) {
    return call({{"Action", action}, {"InstanceId.1", host.text()}}).outcome;
  }

  /// Returns the token of the next page, if there is one.
  std::string read_page(const std::string& owner, const std::string& page, CloudListing& listing) {
    const Reply reply = call(ec2::describe_instances(owner, options_.page_size, page));
    if (reply.outcome.status != Outcome::Status::done) throw io::InputError{reply.outcome.message};
    const pugi::xml_node reservations = reply.root().child("reservationSet");
    if (reservations.empty()) throw io::InputError{"the reply has no reservationSet"};
    listing.coverage = Coverage::partial;
    for (const pugi::xml_node reservation : reservations.children("item")) {
      for (const pugi::xml_node instance : reservation.child("instancesSet").children("item")) {
        listing.hosts.push_back(ec2::host_from(instance));
      }
    }
    return reply.root().child_value("nextToken");
  }

  void refresh_credentials() {
    using namespace std::chrono_literals;
    const Time now = wall_clock();
    if (options_.credential_process.empty() || now + 5min < options_.credentials.expires_at) return;
    try {
      options_.credentials = credentials_from({options_.credential_process, options_.time_limit});
    } catch (const std::runtime_error&) {
      if (now >= options_.credentials.expires_at) throw;
    }
  }

  /// The first parameter is the action.
  [[nodiscard]] Reply call(const ec2::Parameters& parameters, Secrets secrets = {}) {
    try {
      refresh_credentials();
    } catch (const std::runtime_error& error) {
      return {Outcome::refused(Scope::call, error.what())};
    }
    const AwsCredentials& keys = options_.credentials;
    const ec2::Response response = ec2::post(options_, keys, parameters);
    if (!response.may_have_arrived) return {Outcome::refused(Scope::call, response.problem)};
    if (response.status == 0) return {Outcome::unknown(response.problem)};

    Reply reply{Outcome::done()};
    if (!reply.document.load_buffer(response.body.data(), response.body.size())) {
      reply.document.reset();
    }
    if (response.status == 200 && reply.root().name() == parameters.front().second + "Response") {
      return reply;
    }
    secrets.insert(secrets.end(), {keys.access_key_id, keys.secret_access_key, keys.session_token});
    return {failure(response.status, reply.root().child("Errors").child("Error"), secrets)};
  }

  [[nodiscard]] static Outcome failure(long status, pugi::xml_node error, const Secrets& secrets) {
    const std::string code = error.child_value("Code");
    std::string message = code.empty() ? fmt::format("HTTP {} with no EC2 reply", status) : code;
    if (!code.empty() && !ec2::may_quote_credentials(code)) {
      message += fmt::format(": {}", error.child_value("Message"));
    }
    return ec2::outcome_of_error(status, code, redacted(message, secrets));
  }

  Ec2Options options_;
  std::string problem_;
};

static_assert(StoppableCloud<Ec2Cloud>);

}  // namespace ebb::adapters
