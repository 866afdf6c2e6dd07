#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <istream>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "ebb/io/gitlab/config.hpp"
#include "ebb/io/gitlab/names.hpp"
#include "ebb/io/gitlab/read_scaling.hpp"
#include "ebb/io/open_file.hpp"
#include "ebb/io/toml_document.hpp"

namespace ebb::io::gitlab {
namespace detail {

/// Replaces `$NAME` and `${NAME}`, with nothing if the variable is not set.
inline std::string with_environment(std::string_view text) {
  std::string expanded{ascii::take_until(text, '$')};
  while (!text.empty()) {
    std::string_view piece = ascii::take_until(text, '$');
    std::string name;
    if (piece.starts_with('{')) {
      name = ascii::take_until(piece, '}').substr(1);
    } else {
      const auto in_name = [](char c) {
        return ascii::is_letter(c) || ascii::is_digit(c) || c == '_';
      };
      name.assign(piece.begin(), std::ranges::find_if_not(piece, in_name));
      piece.remove_prefix(name.size());
    }
    if (const char* value = std::getenv(name.c_str())) expanded += value;
    expanded += piece;
  }
  return expanded;
}

inline Cache read_cache(Table table) {
  Cache cache{.type = table.text("Type"),
              .path = table.text("Path"),
              .shared = table.boolean("Shared").value_or(false)};
  if (cache.type == "s3") {
    Table s3 = table.table("s3");
    cache.server = s3.text("ServerAddress");
    cache.bucket = s3.text("BucketName");
    cache.location = s3.text("BucketLocation");
    cache.insecure = s3.boolean("Insecure").value_or(false);
    cache.access_id = Secret{s3.text("AccessKey")};
    cache.key = Secret{s3.text("SecretKey")};
    cache.session_token = Secret{s3.text("SessionToken")};
    warn_of_unread_keys(s3);
  } else if (cache.type == "gcs") {
    Table gcs = table.table("gcs");
    cache.bucket = gcs.text("BucketName");
    cache.credentials_file = gcs.text("CredentialsFile");
    cache.access_id = Secret{gcs.text("AccessID")};
    cache.key = Secret{gcs.text("PrivateKey")};
    warn_of_unread_keys(gcs);
  } else if (cache.type == "azure") {
    Table azure = table.table("azure");
    cache.server = azure.text("StorageDomain");
    cache.bucket = azure.text("ContainerName");
    cache.access_id = Secret{azure.text("AccountName")};
    cache.key = Secret{azure.text("AccountKey")};
    warn_of_unread_keys(azure);
  }
  warn_of_unread_keys(table);
  return cache;
}

class RunnersReader {
 public:
  RunnersReader(ConfigFile& file, NamedZone local) : file_{file}, local_{std::move(local)} {}

  void read(Table& table) {
    Runner runner{.name = unique_name(table.text("name")),
                  .executor = table.text("executor"),
                  .limit = table.integer("limit"),
                  .short_token = short_token(with_environment(table.text("token"))),
                  .cache = read_cache(table.table("cache"))};
    Table machine = table.table("machine");
    Table autoscaler = table.table("autoscaler");
    warn_of_unread_keys(table);
    // A key that is added at the end of a file often lands here.
    warn_of_unread_keys(table.table("docker"));
    if (runner.executor.empty() && (table.has("machine") || table.has("autoscaler"))) {
      runner.executor = table.has("autoscaler") ? "docker-autoscaler" : "docker+machine";
      table.warn("executor", fmt::format("is missing; ebb takes it as {}", runner.executor));
    }

    const bool machines =
        runner.executor == "docker+machine" || runner.executor == "docker-ssh+machine";
    const bool slots = runner.executor == "docker-autoscaler" || runner.executor == "instance";
    if (machines) {
      read_machine(machine, local_, runner);
    } else if (!machine.entries().empty()) {
      machine.warn("", "does nothing unless the executor is docker+machine");
    }
    if (slots) {
      read_autoscaler(autoscaler, local_, runner);
    } else if (!autoscaler.entries().empty()) {
      autoscaler.warn("", "does nothing unless the executor is docker-autoscaler or instance");
    }
    if (machines || slots) {
      file_.runners.push_back(std::move(runner));
    } else {
      file_.other_runners.push_back(std::move(runner.name));
    }
  }

 private:
  /// Runner calls a nameless runner by its token, which must not be shown.
  std::string unique_name(std::string name) {
    const std::size_t position = names_.size() + 1;
    if (name.empty()) name = fmt::format("runner-{}", position);
    while (!names_.insert(name).second) name += fmt::format("-{}", position);
    return name;
  }

  ConfigFile& file_;
  NamedZone local_;
  std::unordered_set<std::string> names_;
};

}  // namespace detail

/// Reads a config.toml as Runner does. `local` is the zone of Runner's host. Throws `InputError`.
[[nodiscard]] inline ConfigFile read_config(std::istream& stream, std::string_view source,
                                            const NamedZone& local = NamedZone::local()) {
  ConfigFile file{.source = printable(source)};
  const toml::table document = io::detail::parse_document(stream, file.source);
  detail::Table root{file, document};
  const int concurrent = root.integer("concurrent");
  if (root.has("concurrent")) file.concurrent = concurrent;
  if (file.concurrent < 1) root.fail("concurrent", "must be at least 1");
  root.integer("check_interval");

  detail::RunnersReader runners{file, local};
  for (detail::Table& table : root.tables("runners")) runners.read(table);
  if (!root.has("concurrent") && !file.runners.empty()) {
    root.warn("concurrent", "is missing, so only one job runs at a time");
  }
  detail::warn_of_unread_keys(root);
  std::ranges::sort(file.warnings, std::less{});
  return file;
}

[[nodiscard]] inline ConfigFile read_config(const std::filesystem::path& path,
                                            const NamedZone& local = NamedZone::local()) {
  std::ifstream stream = open_file(path);
  return read_config(stream, path.string(), local);
}

}  // namespace ebb::io::gitlab
