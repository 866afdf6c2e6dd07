#include "ebb/adapters/ec2.hpp"

#include "adapters/loopback_server.hpp"
#include "support/catch.hpp"

namespace ebb::test::ec2 {

using namespace std::chrono_literals;
using adapters::Ec2Cloud;
using adapters::Ec2Options;
using Status = Outcome::Status;

Ec2Options options_for(const std::string& url) {
  return {"eu-west-1", url, {"AKIDEXAMPLE", "secret-key", "session-token"}};
}

Launch spot_launch() {
  return {.token = "ebb-1",
          .owner = "ci & co",
          .pool = "x86",
          .offering = {"m7i.large", "eu-west-1a", Market::spot},
          .count = 3,
          .parent = "i-storage",
          .options = {{"UserData", "aHVudGVyMg+/="}, {"tag:Name", "runner"}}};
}

HttpReply error(int status, const std::string& code, const std::string& message = "no") {
  return {status, fmt::format("<Response><Errors><Error><Code>{}</Code><Message>{}</Message>"
                              "</Error></Errors></Response>",
                              code, message)};
}

std::string instance(const std::string& id, const std::string& state) {
  return fmt::format(R"(<item><instanceId>{}</instanceId>
    <instanceState><code>0</code><name>{}</name></instanceState>
    <instanceType>m7i.large</instanceType><launchTime>2026-01-05T10:00:00.000Z</launchTime>
    <placement><availabilityZone>eu-west-1a</availabilityZone></placement>
    <instanceLifecycle>spot</instanceLifecycle>
    <tagSet><item><key>ebb:owner</key><value>ci &amp; co</value></item>
      <item><key>ebb:pool</key><value>x86</value></item>
      <item><key>ebb:token</key><value>ebb-1</value></item></tagSet></item>)",
                     id, state);
}

HttpReply page(const std::string& instances, const std::string& next = {}) {
  return {200, fmt::format("<DescribeInstancesResponse><reservationSet><item><instancesSet>{}"
                           "</instancesSet></item></reservationSet><nextToken>{}</nextToken>"
                           "</DescribeInstancesResponse>",
                           instances, next)};
}

Outcome launch_answered(const HttpReply& reply) {
  const LoopbackServer server{reply};
  return Ec2Cloud{options_for(server.url())}.launch(spot_launch());
}

TEST_CASE("an EC2 launch is signed, and carries its token and tags") {
  LoopbackServer server{HttpReply{200, "<RunInstancesResponse><instancesSet>" +
                                           instance("i-1", "pending") + instance("i-2", "pending") +
                                           "</instancesSet></RunInstancesResponse>"}};
  const Outcome outcome = Ec2Cloud{options_for(server.url())}.launch(spot_launch());
  CHECK(outcome.status == Status::done);
  CHECK(outcome.hosts == std::vector<HostId>{"i-1", "i-2"});
  CHECK(outcome.scope == Scope::offering);

  const FormRequest request = server.requests().at(0);
  CHECK_THAT(request.head, mentions("AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/") &&
                               mentions("/eu-west-1/ec2/aws4_request") &&
                               mentions("x-amz-security-token") && !mentions("secret-key"));
  CHECK(request.form == std::map<std::string, std::string>{
                            {"Action", "RunInstances"},
                            {"Version", "2016-11-15"},
                            {"ClientToken", "ebb-1"},
                            {"InstanceType", "m7i.large"},
                            {"MinCount", "1"},
                            {"MaxCount", "3"},
                            {"Placement.AvailabilityZone", "eu-west-1a"},
                            {"InstanceMarketOptions.MarketType", "spot"},
                            {"UserData", "aHVudGVyMg+/="},
                            {"TagSpecification.1.ResourceType", "instance"},
                            {"TagSpecification.1.Tag.1.Key", "ebb:owner"},
                            {"TagSpecification.1.Tag.1.Value", "ci & co"},
                            {"TagSpecification.1.Tag.2.Key", "ebb:pool"},
                            {"TagSpecification.1.Tag.2.Value", "x86"},
                            {"TagSpecification.1.Tag.3.Key", "ebb:token"},
                            {"TagSpecification.1.Tag.3.Value", "ebb-1"},
                            {"TagSpecification.1.Tag.4.Key", "ebb:parent"},
                            {"TagSpecification.1.Tag.4.Value", "i-storage"},
                            {"TagSpecification.1.Tag.5.Key", "Name"},
                            {"TagSpecification.1.Tag.5.Value", "runner"},
                        });
}

TEST_CASE("a zone's subnet stands in for the zone") {
  LoopbackServer server{error(400, "Unsupported")};
  Ec2Options options = options_for(server.url());
  options.subnets = {{"eu-west-1a", "subnet-a"}, {"eu-west-1b", "subnet-b"}};
  CHECK(Ec2Cloud{options}.launch(spot_launch()).status == Status::refused);
  CHECK(server.requests().at(0).form.at("SubnetId") == "subnet-a");
  CHECK_FALSE(server.requests().at(0).form.contains("Placement.AvailabilityZone"));
}

TEST_CASE("launch options cannot change a launch's size or owner") {
  LoopbackServer server{HttpReply{}};
  Launch launch = spot_launch();
  launch.options = {{GENERATE("MaxCount", "tag:ebb:owner", "TagSpecification.1.Tag.1.Value"), "9"}};
  CHECK(Ec2Cloud{options_for(server.url())}.launch(launch).status == Status::refused);
  CHECK(server.requests().empty());
}

TEST_CASE("EC2's refusals say how far they reach") {
  const auto [status, code, scope] = GENERATE(table<int, std::string, Scope>({
      {503, "RequestLimitExceeded", Scope::call},
      {500, "InsufficientInstanceCapacity", Scope::offering},
      {400, "VcpuLimitExceeded", Scope::type},
      {400, "InsufficientFreeAddressesInSubnet", Scope::zone},
      {400, "MaxSpotInstanceCountExceeded", Scope::market},
      {401, "AuthFailure", Scope::everything},
      {400, "InvalidAMIID.NotFound", Scope::offering},
  }));
  const Outcome outcome = launch_answered(error(status, code));
  CHECK(outcome.status == Status::refused);
  CHECK(outcome.scope == scope);
  CHECK(outcome.message == code + ": no");
}

TEST_CASE("a launch that may have happened is unknown") {
  const HttpReply reply = GENERATE(
      error(500, "InternalError"), error(400, "IdempotentParameterMismatch"),
      HttpReply{504, "Gateway Timeout"}, HttpReply{408, "<html/>"}, HttpReply{200, "<html/>"},
      HttpReply{200, "<RunInstancesResponse><instancesSet>"}, HttpReply{HttpReply::hang_up});
  CAPTURE(reply.status, reply.body);
  CHECK(launch_answered(reply).status == Status::unknown);
}

TEST_CASE("a timeout is unknown, and a refused connection is not") {
  const LoopbackServer server{HttpReply{HttpReply::stall}};
  Ec2Options impatient = options_for(server.url());
  impatient.time_limit = 100ms;
  CHECK(Ec2Cloud{impatient}.launch(spot_launch()).status == Status::unknown);

  const LoopbackPort closed;
  CHECK(Ec2Cloud{options_for(closed.url())}.launch(spot_launch()).status == Status::refused);
}

TEST_CASE("no message repeats a credential or a launch option") {
  const std::string echo = "AKIDEXAMPLE secret-key session-token aHVudGVyMg+/=";
  CHECK(launch_answered(error(400, "InvalidParameterValue", echo)).message ==
        "InvalidParameterValue: *********** ********** ************* *************");
  CHECK(launch_answered(error(403, "SignatureDoesNotMatch", "session-to")).message ==
        "SignatureDoesNotMatch");
}

TEST_CASE("an EC2 listing follows its pages, empty ones included") {
  LoopbackServer server{[](FormRequest& request) {
    if (request.form["NextToken"].empty()) return page(instance("i-1", "running"), "a+b=");
    if (request.form["NextToken"] == "a+b=") return page("", "c");
    return page(instance("i-2", "stopped") + instance("i-3", "shutting-down"));
  }};
  const CloudListing listing = Ec2Cloud{options_for(server.url())}.list("ci*\\");
  CHECK(server.requests().at(0).form.at("Filter.1.Value.1") == R"(ci\*\\)");
  CHECK(listing.coverage == Coverage::complete);
  REQUIRE(listing.hosts.size() == 3);
  const CloudHost& first = listing.hosts[0];
  CHECK(first.id == "i-1");
  CHECK(first.owner == "ci & co");
  CHECK(first.pool == "x86");
  CHECK(first.token == "ebb-1");
  CHECK(first.offering == spot_launch().offering);
  CHECK(first.launched_at == io::parse_time("2026-01-05T10:00:00Z"));
  CHECK(listing.hosts[1].state == CloudState::stopped);
  CHECK(listing.hosts[2].state == CloudState::terminated);
}

TEST_CASE("an EC2 listing that breaks off is never complete") {
  const HttpReply second =
      GENERATE(error(503, "RequestLimitExceeded"), page("", "again"),
               page(instance("i-2", "levitating")), HttpReply{200, "<DescribeInstancesResponse/>"});
  const LoopbackServer server{[&second](FormRequest& request) {
    return request.form.contains("NextToken") ? second : page(instance("i-1", "running"), "again");
  }};
  Ec2Cloud cloud{options_for(server.url())};
  const CloudListing listing = cloud.list("ci");
  CHECK(listing.coverage == Coverage::partial);
  CHECK(listing.hosts.size() == 1);
  CHECK_FALSE(cloud.problem().empty());

  const LoopbackServer broken{error(500, "InternalError")};
  CHECK(Ec2Cloud{options_for(broken.url())}.list("ci").coverage == Coverage::failed);
}

TEST_CASE("each order names one instance, and one that EC2 cannot find is not gone") {
  LoopbackServer server{[](FormRequest& request) {
    if (request.form["InstanceId.1"] != "i-1") return error(400, "InvalidInstanceID.NotFound");
    return HttpReply{200, fmt::format("<{}Response/>", request.form["Action"])};
  }};
  Ec2Cloud cloud{options_for(server.url())};
  CHECK(cloud.stop("i-1").status == Status::done);
  CHECK(cloud.resume("i-1").status == Status::done);
  CHECK(cloud.terminate("i-1").status == Status::done);
  CHECK(cloud.terminate("i-2").status == Status::refused);
  std::string actions;
  for (const FormRequest& request : server.requests()) actions += request.form.at("Action") + " ";
  CHECK(actions == "StopInstances StartInstances TerminateInstances TerminateInstances ");
}

TEST_CASE("a credential process is run again only when its keys near their expiry") {
  const Scratch scratch;
  scratch.script("keys", "echo >>runs; cat keys.json");
  const auto issue = [&scratch](const std::string& id, Duration life) {
    scratch.write("keys.json",
                  nlohmann::json{{"AccessKeyId", id},
                                 {"SecretAccessKey", "hunter2"},
                                 {"Expiration", io::format_time(adapters::wall_clock() + life)}}
                      .dump());
  };
  LoopbackServer server{page("")};
  Ec2Cloud cloud{{.region = "eu-west-1",
                  .endpoint = server.url(),
                  .credential_process = {scratch.folder / "keys"}}};
  const auto signed_by = [&](const std::string& id) {
    return cloud.list("ci").coverage == Coverage::complete &&
           server.requests().back().head.find("Credential=" + id) != std::string::npos;
  };
  scratch.write("keys.json", R"({"SecretAccessKey": hunter2})");
  CHECK(cloud.list("ci").coverage == Coverage::failed);
  CHECK_THAT(cloud.problem(), mentions("did not print credentials") && !mentions("hunter2"));
  issue("FIRST", 4min);
  CHECK(signed_by("FIRST"));
  scratch.write("keys.json", "");
  CHECK(signed_by("FIRST"));
  issue("SECOND", 1h);
  CHECK(signed_by("SECOND"));
  CHECK(signed_by("SECOND"));
  CHECK(scratch.read("runs").size() == 4);
}

TEST_CASE("EC2's settings fall back on the AWS variables, and on nothing else") {
  const Variable region{"AWS_REGION", "cn-north-1"};
  const Variable endpoint{"AWS_ENDPOINT_URL", ""};
  const Variable ec2_endpoint{"AWS_ENDPOINT_URL_EC2", ""};
  const Variable id{"AWS_ACCESS_KEY_ID", "AKIDEXAMPLE"};
  const Variable secret{"AWS_SECRET_ACCESS_KEY", ""};
  const Variable token{"AWS_SESSION_TOKEN", "session-token"};
  const Ec2Options inherited = adapters::with_environment({});
  CHECK(inherited.url() == "https://ec2.cn-north-1.amazonaws.com.cn/");
  CHECK(inherited.credentials.session_token == "session-token");
  REQUIRE(validate(inherited).size() == 1);
  CHECK(validate(inherited).front().field == "credentials");

  const auto given = adapters::with_environment({.region = "eu-west-1", .credentials = {"a", "b"}});
  CHECK(given.url() == "https://ec2.eu-west-1.amazonaws.com/");
  CHECK(given.credentials.session_token.empty());
  CHECK_THROWS_WITH(Ec2Cloud({.region = "x/", .credentials = {"a", "b"}}), mentions("region"));
}

}  // namespace ebb::test::ec2
