import json
import re
import signal
import time
from pathlib import Path

from harness import DaemonTest, fake, program

ONE_HOST = "max_hosts = 1\nmin_hosts = 1"


class Running(DaemonTest):
    def test_launches_for_a_job_and_tells_of_it_without_the_secret(self) -> None:
        self.configure('max_hosts = 1\nlaunch_options = { key = "hunter2" }')
        with self.world() as world:
            world["jobs"] = [{"job": 1}]
        daemon = self.start()
        self.wait_until(lambda: self.metric("ebb_hosts") == 1)
        self.stop(daemon)

        (launch,) = self.decisions("launch")
        self.assertEqual(launch["outcome"]["hosts"], list(self.seen("hosts")))
        self.assertTrue((self.folder / "ebb.state/history").exists())
        for path in [self.folder / "log", *(self.folder / "ebb.state").iterdir()]:
            self.assertNotIn(b"hunter2", path.read_bytes(), path)

    def test_a_drained_host_goes_once_its_job_has_and_the_scheduler_forgets_it(self) -> None:
        self.configure()
        with self.world() as world:
            world["hosts"] = {"ours": {"owner": "test"}, "theirs": {"owner": "others"}}
            world["nodes"] = {"ours": {"cordoned": True}, "theirs": {"cordoned": True}}
            world["jobs"] = [{"job": 1, "host": "ours"}]
        self.start()
        self.wait_for_ticks()
        with self.world() as world:
            self.assertIn("ours", world["hosts"])
            world["jobs"] = []
        self.wait_until(lambda: "ours" not in self.seen("nodes"))
        self.assertNotIn("ours", self.seen("hosts"))
        self.assertIn("theirs", self.seen("hosts"))

    def test_a_host_that_joined_under_another_name_is_not_taken_for_a_dud(self) -> None:
        hasty = 'boot = "100ms"\nunregistered = "100ms"\nretry = "50ms"'
        self.configure(ONE_HOST + '\nboot_time = "10ms"', timeouts=hasty)
        with self.world() as world:
            world["node_name"] = "ip-10-0-0-7"
        self.start()
        self.wait_until(lambda: "may be the scheduler's 'ip-10-0-0-7'" in self.text("log"))
        with self.world() as world:
            self.assertNotIn("terminate", world["calls"])
            world["nodes"] = {}
        self.wait_until(lambda: "terminate" in self.seen("calls"))

    def test_what_was_learned_outlives_a_restart(self) -> None:
        self.configure(ONE_HOST)
        job = {"host": "a", "repo": "app", "job_name": "build", "since": time.time() - 60}
        with self.world() as world:
            world["hosts"] = {"a": {"owner": "test"}}
            world["nodes"] = {"a": {}}
            world["jobs"] = [{"job": i, **job} for i in range(20)]
        daemon = self.start()
        self.wait_for_ticks(1)
        self.assertEqual(self.metric("ebb_jobs_estimated_total"), 0)
        with self.world() as world:
            world["jobs"] = []
        self.wait_for_ticks()
        self.stop(daemon)

        with self.world() as world:
            world["jobs"] = [{"job": "new", **job}]
        self.assertEqual(self.run_to_end("--once").returncode, 0)
        self.assertEqual(self.metric("ebb_jobs_estimated_total"), 1)

    def test_killed_during_a_launch_it_retries_with_the_same_token(self) -> None:
        script = self.folder / "cloud.py"
        script.write_text(
            "import json, os, sys\n"
            "if sys.argv[1] == 'launch':\n"
            "    print(json.load(sys.stdin)['token'], file=open('tokens', 'a'), flush=True)\n"
            "    os.kill(os.getppid(), 9)\n"
            "print(json.dumps({'coverage': 'complete', 'hosts': []}))\n"
        )
        self.configure(ONE_HOST, cloud=program(script), timeouts='retry = "50ms"')
        self.config.write_text(self.config.read_text().replace('cloud_lag = "0s"', ""))
        for _ in range(2):
            self.assertEqual(self.run_to_end().returncode, -signal.SIGKILL)
        first, second = self.text("tokens").split()
        self.assertEqual(first, second)

    def test_a_damaged_history_is_left_alone(self) -> None:
        self.configure(ONE_HOST)
        (self.folder / "ebb.state").mkdir()
        (self.folder / "ebb.state/history").write_text("precious")
        self.assertIn("running without it", self.run_to_end("--once").stderr)
        self.assertEqual(len(self.seen("hosts")), 1)
        self.assertEqual(self.text("ebb.state/history"), "precious")


class Operating(DaemonTest):
    def test_a_second_copy_refuses_to_start_until_the_first_is_dead(self) -> None:
        self.configure()
        first = self.start()
        self.wait_for_ticks(1)
        second = self.run_to_end("--once")
        self.assertEqual(second.returncode, 1)
        self.assertIn("another ebbd is running", second.stderr)
        self.assertEqual(self.run_to_end("--once", "--dry-run").returncode, 0)
        first.kill()
        first.wait()
        self.assertEqual(self.run_to_end("--once").returncode, 0)

    def test_a_signal_cuts_the_wait_short(self) -> None:
        self.configure(interval="1h")
        daemon = self.start()
        self.wait_for_ticks(1)
        daemon.send_signal(signal.SIGINT)
        self.assertEqual(daemon.wait(30), 0)

    def test_a_dry_run_acts_on_nothing_and_writes_nothing(self) -> None:
        self.configure(ONE_HOST)
        self.assertIn("would launch 1", self.run_to_end("--dry-run", "--once").stderr)
        self.assertEqual(self.seen("calls"), [])
        self.assertFalse((self.folder / "ebb.state").exists())

    def test_a_snapshot_shows_both_sides(self) -> None:
        self.configure()
        with self.world() as world:
            world["hosts"] = {"a": {"owner": "test"}}
            world["jobs"] = [{"job": "b"}]
        snapshot = json.loads(self.run_to_end("--snapshot").stdout)
        self.assertEqual(snapshot["cloud"]["hosts"][0]["host"], "a")
        self.assertEqual(snapshot["scheduler"]["jobs"][0]["job"], "b")

    def test_hangup_takes_new_limits_and_survives_a_bad_file(self) -> None:
        self.configure(ONE_HOST)
        daemon = self.start()
        self.wait_until(lambda: self.metric("ebb_hosts") == 1)
        self.configure("max_host = 2")
        daemon.send_signal(signal.SIGHUP)
        self.wait_until(lambda: "not reloaded" in self.text("log"))
        self.configure('max_hosts = 2\nmin_hosts = 2\ntarget_wait = "7s"')
        daemon.send_signal(signal.SIGHUP)
        self.wait_until(lambda: self.metric("ebb_hosts") == 2)
        self.assertEqual(self.metric("ebb_target_wait_seconds"), 7)

    def test_a_failing_listing_is_explained_and_stops_all_action(self) -> None:
        self.configure(ONE_HOST, scheduler='kind = "program"\ncommand = ["false"]')
        result = self.run_to_end("--once")
        self.assertEqual(result.returncode, 1)
        self.assertIn("listing the scheduler: false exited with 1", result.stderr)
        self.assertEqual(self.seen("calls"), [])

    def test_a_bad_setting_is_named_with_its_line(self) -> None:
        ec2 = 'kind = "ec2"\naccess_key_id = "a"\nsecret_access_key = "hunter2"\n'
        for cloud, complaint in [
            ('kind = "gcp"', 'ebb.toml:6: cloud.kind: must be "ec2" or "program"'),
            ('kind = "program"', "cloud.command: must be given"),
            ('kind = "program"\ncommand = "run it"', "write it as a list"),
            (fake("cloud") + '\ntime_limit = "0s"', "ebb.toml:8: cloud.time_limit"),
            (ec2 + 'regoin = "eu-west-1"', "did you mean region?"),
            (ec2 + 'region = "EU West"', "ebb.toml:9: cloud.region"),
        ]:
            with self.subTest(cloud):
                self.configure(cloud=cloud)
                result = self.run_to_end("--check")
                self.assertEqual(result.returncode, 3)
                self.assertIn(complaint, result.stderr)
                self.assertNotIn("hunter2", result.stderr)

    def test_the_configurations_in_the_docs_are_valid(self) -> None:
        docs = Path(__file__).parents[2] / "docs"
        pages = (docs / "daemon.md").read_text() + (docs / "programs.md").read_text()
        samples = re.findall(r"```toml\n(.*?)```", pages, re.DOTALL)
        self.assertEqual(len(samples), 3)
        for sample in samples:
            self.config.write_text(sample)
            result = self.run_to_end("--check")
            self.assertEqual((result.returncode, result.stderr), (0, ""))
