#include "ebb/predict/fingerprint.hpp"

#include <rapidcheck.h>

#include <array>
#include <set>

#include "support/catch.hpp"

namespace ebb::fingerprint_test {

constexpr JobIdentity shard{.source = "github",
                            .organisation = "acme",
                            .repository = "shop",
                            .workflow = "ci.yml",
                            .job_key = "test",
                            .name = "test (3)",
                            .architecture = "amd64",
                            .cpu = cpus(4),
                            .memory = gibibytes(16)};

constexpr std::array text_fields{&JobIdentity::source,      &JobIdentity::organisation,
                                 &JobIdentity::repository,  &JobIdentity::workflow,
                                 &JobIdentity::job_key,     &JobIdentity::name,
                                 &JobIdentity::architecture};

JobKeys keys_named(std::string_view name, std::string_view job_key = "test") {
  JobIdentity job = shard;
  job.job_key = job_key;
  job.name = name;
  return job_keys(job);
}

// Saved history is keyed by these. They were worked out apart from ebb, with libxxhash.
TEST_CASE("fingerprints are the same on every run, compiler and machine") {
  const JobKeys keys = job_keys(shard);
  CHECK(fingerprint(shard) == keys.exact);
  CHECK(keys.exact == Fingerprint{0x6d3e387f3af20129});
  CHECK(keys.family == Fingerprint{0x2d039a474f999dc9});
  CHECK(keys.workflow == Fingerprint{0x13c9a761b8d4c74a});
  CHECK(keys.repository == Fingerprint{0x0a672834595c3191});
}

TEST_CASE("each of the nine fields tells jobs apart") {
  std::set<std::optional<Fingerprint>> seen{std::nullopt, fingerprint(shard)};
  for (const auto field : text_fields) {
    JobIdentity job = shard;
    job.*field = "other";
    CHECK(seen.insert(fingerprint(job)).second);
  }
  JobIdentity job = shard;
  job.cpu = cpus(8);
  CHECK(seen.insert(fingerprint(job)).second);
  job.memory = gibibytes(32);
  CHECK(seen.insert(fingerprint(job)).second);
}

TEST_CASE("text cannot move from one field into the next unnoticed") {
  CHECK(rc::check([] {
    const std::string text = *rc::gen::nonEmpty<std::string>();
    const auto field = *rc::gen::inRange<std::size_t>(1, text_fields.size());
    const auto cut_at = [&](std::size_t cut) {
      JobIdentity job = shard;
      job.*text_fields[field - 1] = std::string_view{text}.substr(0, cut);
      job.*text_fields[field] = std::string_view{text}.substr(cut);
      return fingerprint(job);
    };
    const auto cut = *rc::gen::inRange<std::size_t>(0, text.size());
    RC_ASSERT(cut_at(cut) != cut_at(cut + 1));
  }));
  CHECK(keys_named("-c", "a-1234-b-").family != keys_named("-b-1234-c", "a-").family);
}

TEST_CASE("missing fields are tolerated while the identity still means something") {
  CHECK(fingerprint({.repository = "shop", .name = "test"}));
  CHECK(fingerprint({.workflow = "ci.yml", .job_key = "test"}));
  CHECK_FALSE(fingerprint({}));
  CHECK_FALSE(fingerprint({.source = "github", .name = "test", .cpu = cpus(4)}));
  CHECK_FALSE(fingerprint({.repository = "shop", .workflow = "ci.yml"}));
}

TEST_CASE("a job with no fingerprint keeps whichever broader keys it has") {
  const JobKeys keys = job_keys({.repository = "shop"});
  CHECK(keys.repository != Fingerprint::none);
  CHECK(keys == JobKeys{.repository = keys.repository});
  CHECK(job_keys({}) == JobKeys{});
}

TEST_CASE("commit ids, versions and serial numbers do not split a family") {
  const auto [first, second] = GENERATE(
      table<std::string_view, std::string_view>({{"e2e (3f2a9c1)", "e2e (77be01d4aa)"},
                                                 {"e2e (v0.9.1)", "e2e (v0.10.0rc1)"},
                                                 {"nightly 20250106", "nightly 20250107"}}));
  CHECK(keys_named(first).family == keys_named(second).family);
  CHECK(keys_named(first).exact != keys_named(second).exact);
}

TEST_CASE("shard numbers and ordinary words do split a family") {
  CHECK(keys_named("test (3)").family != keys_named("test (4)").family);
  CHECK(keys_named("defaced").family != keys_named("effaced").family);
  CHECK(keys_named("test (3)").workflow == keys_named("lint").workflow);
}

}  // namespace ebb::fingerprint_test
