"""ebbd against moto, which checks signatures here. boto3 is the independent witness."""

import json
import os
import urllib.request
from typing import Any

import boto3  # type: ignore[import]
from fake_world import Json
from harness import DaemonTest

ENDPOINT = os.environ["AWS_ENDPOINT_URL"]
ACTIONS = ["ec2:RunInstances", "ec2:DescribeInstances", "ec2:TerminateInstances"]


def tell_moto(command: str, text: str = "") -> None:
    url = f"{ENDPOINT}/moto-api/{command}"
    request = urllib.request.Request(url, text.encode(), {"Content-Type": "text/plain"})
    urllib.request.urlopen(request).close()


def client(service: str, **keys: str) -> Any:
    return boto3.client(service, os.environ["AWS_REGION"], endpoint_url=ENDPOINT, **keys)


class Ec2(DaemonTest):
    def setUp(self) -> None:
        super().setUp()
        tell_moto("reset")
        self.image = client("ec2").describe_images()["Images"][0]["ImageId"]
        # A role's keys come with a session token, as they would in production.
        iam = client("iam")
        anyone = {"Effect": "Allow", "Principal": {"AWS": "*"}, "Action": "sts:AssumeRole"}
        allowed = {"Effect": "Allow", "Action": ACTIONS, "Resource": "*"}
        trust, policy = ({"Version": "2012-10-17", "Statement": [s]} for s in (anyone, allowed))
        role = iam.create_role(RoleName="ebb", AssumeRolePolicyDocument=json.dumps(trust))["Role"]
        iam.put_role_policy(RoleName="ebb", PolicyName="ebb", PolicyDocument=json.dumps(policy))
        keys = client("sts").assume_role(RoleArn=role["Arn"], RoleSessionName="ebb")["Credentials"]
        self.keys = {
            "access_key_id": keys["AccessKeyId"],
            "secret_access_key": keys["SecretAccessKey"],
            "session_token": keys["SessionToken"],
        }
        self.ec2 = client("ec2", **{f"aws_{name}": value for name, value in self.keys.items()})
        tell_moto("reset-auth", "0")
        self.addCleanup(tell_moto, "reset-auth", "inf")

    def prepare(self) -> None:
        keys = "\n".join(f'{name} = "{value}"' for name, value in self.keys.items())
        self.configure(
            'max_hosts = 12\nboot_time = "5s"\ntarget_wait = "30s"\n'
            f'launch_options = {{ ImageId = "{self.image}", "tag:Name" = "a & b = c" }}',
            host_type='name = "m5.large"\ncpus = 2\nzones = ["eu-west-1b"]',
            cloud=f'kind = "ec2"\npage_size = 5\n{keys}',
            interval="500ms",
        )

    def run_instance(self, tags: dict[str, str]) -> str:
        pairs = [{"Key": key, "Value": value} for key, value in tags.items()]
        reply = self.ec2.run_instances(
            ImageId=self.image,
            InstanceType="m5.large",
            MinCount=1,
            MaxCount=1,
            TagSpecifications=[{"ResourceType": "instance", "Tags": pairs}],
        )
        return str(reply["Instances"][0]["InstanceId"])

    def running(self) -> dict[str, Json]:
        reservations = self.ec2.describe_instances()["Reservations"]
        instances = [each for group in reservations for each in group["Instances"]]
        return {i["InstanceId"]: i for i in instances if i["State"]["Name"] == "running"}

    def test_launch_paged_listing_and_termination_leave_others_alone(self) -> None:
        foreign = {self.run_instance({"Name": "db"}), self.run_instance({"ebb:owner": "test-2"})}
        inherited = {self.run_instance({"ebb:owner": "test"}) for _ in range(11)}
        self.assertIn("NextToken", self.ec2.describe_instances(MaxResults=5))
        with self.world() as world:
            world["nodes"] = {name: {} for name in foreign | inherited}
            world["jobs"] = [{"job": name, "host": name, "cpus": 2} for name in inherited]
            world["jobs"].append({"job": "waiting", "cpus": 2})
        self.prepare()
        daemon = self.start()

        self.wait_until(lambda: self.metric("ebb_hosts") == 12)
        (launched,) = set(self.running()) - foreign - inherited
        instance = self.running()[launched]
        (launch,) = self.decisions("launch")
        self.assertEqual(instance["Placement"]["AvailabilityZone"], "eu-west-1b")
        self.assertEqual(instance["ClientToken"], launch["token"])
        self.assertEqual(
            {tag["Key"]: tag["Value"] for tag in instance["Tags"]},
            {
                "ebb:owner": "test",
                "ebb:pool": "default",
                "ebb:token": launch["token"],
                "Name": "a & b = c",
            },
        )

        with self.world() as world:
            world["nodes"][launched] = {}
            world["jobs"] = []
        self.wait_until(lambda: set(self.seen("nodes")) == foreign, 600)
        self.stop(daemon)
        self.assertEqual(set(self.running()), foreign)
        self.assertEqual(self.seen("nodes"), {name: {} for name in foreign})
        self.assertEqual(len(self.decisions("terminate")), 12)

    def test_a_wrong_key_is_refused_and_never_printed(self) -> None:
        self.keys["secret_access_key"] = "hunter2"
        self.prepare()
        result = self.run_to_end("--once")
        self.assertEqual(result.returncode, 1)
        self.assertIn("AuthFailure", result.stderr)
        for secret in self.keys.values():
            self.assertNotIn(secret, result.stderr)
