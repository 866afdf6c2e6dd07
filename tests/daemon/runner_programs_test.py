"""The example programs, against mocks of the parts of GitHub and GitLab that they use."""

import json
import os
import re
import subprocess
import sys
import threading
import time
import urllib.parse
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from fake_world import Json
from harness import DaemonTest, program

PROGRAMS = Path(__file__).parents[2] / "examples/daemon/programs"
Reply = tuple[int, Any]


def page(items: list[Json], query: Json) -> list[Json]:
    size = min(int(query.get("per_page", 20)), 100)
    return items[(int(query.get("page", 1)) - 1) * size :][:size]


class ServiceTest(DaemonTest):
    script: Path
    flags: list[str]

    def serve(self, method: str, path: str, query: Json, body: Json) -> Reply:
        raise NotImplementedError

    def setUp(self) -> None:
        super().setUp()
        self.runners: list[Json] = []
        self.jobs: list[Json] = []
        test = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                url = urllib.parse.urlsplit(self.path)
                query = dict(urllib.parse.parse_qsl(url.query))
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
                allowed = self.headers["Authorization"] == "Bearer hunter2"
                reply = test.serve(self.command, url.path, query, body) if allowed else (401, {})
                self.send_response(reply[0])
                self.end_headers()
                self.wfile.write(b"" if reply[1] is None else json.dumps(reply[1]).encode())

            do_PUT = do_DELETE = do_GET

            def log_message(self, format: str, *args: Any) -> None:
                pass

        os.environ["no_proxy"] = "127.0.0.1"
        server = HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.token = self.folder / "token"
        self.token.write_text("hunter2\n")
        url = f"http://127.0.0.1:{server.server_port}"
        self.arguments = [*self.flags, "--url", url, "--token-file", str(self.token)]

    def call(self, verb: str, **request: Any) -> Json:
        command = [sys.executable, "-B", "-S", str(self.script), *self.arguments, verb]
        done = subprocess.run(
            command, input=json.dumps(request), capture_output=True, text=True, check=True
        )
        reply: Json = json.loads(done.stdout)
        return reply

    def start_with_host(self, pool: str) -> None:
        with self.world() as world:
            world["hosts"] = {"i-1": {"owner": "test", "launched_at": time.time() - 7200}}
        scheduler = program(self.script, *self.arguments)
        self.configure(pool, scheduler=scheduler, timeouts='retry = "100ms"')
        self.start()


class GitHub(ServiceTest):
    script = PROGRAMS / "github_runners.py"
    flags = ["--org", "acme", "--repo", "app", "--label", "ebb"]

    def serve(self, method: str, path: str, query: Json, body: Json) -> Reply:
        if path == "/orgs/acme/actions/runners":
            named = [each for each in self.runners if query.get("name") in (None, each["name"])]
            return 200, {"runners": page(named, query)}
        if method == "DELETE":
            (runner,) = [each for each in self.runners if path.endswith(f"/runners/{each['id']}")]
            if runner["busy"] or runner.get("just_given_a_job"):
                return 422, {"message": "Bad request - Runner is still running a job"}
            self.runners.remove(runner)
            return 204, None
        if path == "/repos/acme/app/actions/runs":
            runs = [{"id": job["id"]} for job in self.jobs if job["status"] == query["status"]]
            return 200, {"workflow_runs": page(runs[:1000], query)}
        for job in self.jobs:
            if path == f"/repos/acme/app/actions/runs/{job['id']}/jobs":
                return 200, {"jobs": [job]}
            if path == f"/repos/acme/app/actions/jobs/{job['id']}":
                return 200, job
        return 404, {}

    def add_runner(self, name: str, busy: bool = False, status: str = "online") -> Json:
        state = {"name": name, "busy": busy, "status": status, "labels": [{"name": "ebb"}]}
        self.runners.append({"id": len(self.runners) + 1, **state})
        return self.runners[-1]

    def add_job(self, runner: str | None = None, label: str = "EBB") -> Json:
        job = {
            "id": len(self.jobs) + 1,
            "html_url": "https://github.example/Acme/App/actions/runs/1/job/1",
            "status": "in_progress" if runner else "queued",
            "created_at": "2026-01-05T10:00:00Z",
            "started_at": "2026-01-05T10:01:00Z",
            "name": "build",
            "workflow_name": "CI",
            "labels": ["self-hosted", label],
            "runner_name": runner,
        }
        self.jobs.append(job)
        return job

    def test_lists_every_page_and_only_the_fleets_jobs(self) -> None:
        for i in range(150):
            self.add_runner(f"i-{i}")
        self.add_runner("dead", status="offline")
        self.add_runner("cut-off", busy=True, status="offline")
        self.add_job()
        self.add_job(label="macos")
        listing = self.call("list", running=[], cordoned=["deleted", "i-0"])
        hosts = {host["host"]: host for host in listing["hosts"]}
        self.assertEqual(set(hosts), {f"i-{i}" for i in range(150)} | {"cut-off", "deleted"})
        self.assertEqual([name for name in hosts if hosts[name].get("cordoned")], ["deleted"])
        (job,) = listing["jobs"]
        self.assertEqual([job["org"], job["repo"], job["host"]], ["Acme", "App", None])
        self.assertEqual(job["labels"], ["self-hosted", "ebb"])

    def test_a_job_ends_even_if_its_runner_left_with_it(self) -> None:
        end = "2026-01-05T10:09:00Z"
        self.add_job("i-1").update(status="completed", conclusion="timed_out", completed_at=end)
        self.assertEqual(
            self.call("list", running=["app/1", "app/404"], cordoned=[])["events"],
            [{"event": "job_finished", "job": "app/1", "at": end, "conclusion": "failure"}],
        )

    def test_only_an_idle_runner_can_be_cordoned_and_for_good(self) -> None:
        runner = self.add_runner("i-1", busy=True)
        self.assertEqual(self.call("cordon", host="i-1", again=False)["status"], "refused")
        runner.update(busy=False, just_given_a_job=True)
        self.assertEqual(self.call("cordon", host="i-1", again=False)["status"], "refused")
        runner["just_given_a_job"] = False
        self.assertEqual(self.call("cordon", host="i-1", again=False)["status"], "done")
        self.assertEqual(self.call("cordon", host="i-1", again=True)["status"], "done")
        self.assertEqual(self.call("cordon", host="i-2", again=False)["status"], "refused")
        self.assertEqual(self.call("uncordon", host="i-1")["scope"], "everything")

    def test_a_bad_token_fails_the_call_and_is_not_repeated(self) -> None:
        for token, complaint in [("hunter3", "HTTP 401"), ("hunter\n2", "one token")]:
            self.token.write_text(token)
            with self.assertRaises(subprocess.CalledProcessError) as failure:
                self.call("list", running=[], cordoned=[])
            self.assertIn(complaint, failure.exception.stderr)
            self.assertNotIn("hunter", failure.exception.stderr)

    def test_ebbd_retires_a_host_only_after_its_job(self) -> None:
        runner = self.add_runner("i-1", busy=True)
        job = self.add_job("i-1")
        self.start_with_host('max_hosts = 2\nlabels = ["self-hosted", "ebb"]\nmax_builds = 1')
        self.wait_until(lambda: "the runner has a job" in self.text("log"))
        self.assertIn("i-1", self.seen("hosts"))
        job.update(status="completed", conclusion="success", completed_at="2026-01-05T10:09:00Z")
        runner["busy"] = False
        self.wait_until(lambda: "i-1" not in self.seen("hosts"))
        self.assertEqual(self.runners, [])


class GitLab(ServiceTest):
    script = PROGRAMS / "gitlab_runners.py"
    flags = ["--project", "acme/web/app", "--tag", "ebb"]

    def serve(self, method: str, path: str, query: Json, body: Json) -> Reply:
        if path == "/api/v4/runners" and query["tag_list"] == "ebb":
            brief = [{**runner, "maintenance_note": None} for runner in self.runners]
            return 200, page(brief, query)
        if path == "/api/v4/projects/acme%2Fweb%2Fapp/jobs":
            return 200, page([job for job in self.jobs if job["status"] == query["scope[]"]], query)
        match = re.fullmatch(r"/api/v4/runners/(\d+)(/jobs)?", path)
        found = [runner for runner in self.runners if match and runner["id"] == int(match[1])]
        if not match or not found:
            return 404, {}
        if match[2]:
            wanted = (found[0]["id"], query["status"])
            return 200, page([j for j in self.jobs if (j["on"], j["status"]) == wanted], query)
        if method == "DELETE":
            self.runners.remove(found[0])
            return 204, None
        found[0].update(body)
        return 200, found[0]

    def add_runner(self, name: str, **changes: Any) -> Json:
        state = {"online": True, "paused": False, "job_execution_status": "idle"}
        identity = {"id": len(self.runners) + 1, "description": name, "maintenance_note": None}
        self.runners.append({**identity, **state, **changes})
        return self.runners[-1]

    def add_job(self, status: str, runner: int | None = None, tag: str = "ebb") -> Json:
        job = {
            "id": len(self.jobs) + 1,
            "on": runner,
            "status": status,
            "web_url": "https://gitlab.example/acme/web/app/-/jobs/1",
            "stage": "test",
            "name": "unit",
            "tag_list": [tag],
            "started_at": "2026-01-05T10:01:00.000Z" if runner else None,
            "queued_duration": 2.5,
        }
        self.jobs.append(job)
        return job

    def hosts(self) -> dict[str, tuple[bool, bool]]:
        hosts = self.call("list", running=[], cordoned=[])["hosts"]
        return {host["host"]: (host["cordoned"], host["busy"]) for host in hosts}

    def test_lists_pending_running_and_cancelling_jobs(self) -> None:
        self.add_runner("i-1", online=False)
        self.add_runner("never-came", online=False)
        self.add_runner("hidden-project", job_execution_status="active")
        self.add_job("running", 1)
        self.add_job("canceling", 1)
        self.add_job("pending", tag="macos")
        for _ in range(120):
            self.add_job("pending")
        jobs = self.call("list", running=[], cordoned=[])["jobs"]
        self.assertEqual([job["host"] for job in jobs], [None] * 120 + ["i-1"] * 2)
        names = [jobs[0][key] for key in ("org", "repo", "workflow", "job_name")]
        self.assertEqual(names, ["acme/web", "app", "test", "unit"])
        self.assertEqual(self.hosts(), {"i-1": (False, False), "hidden-project": (False, True)})

    def test_a_paused_runner_is_busy_until_the_pause_has_settled(self) -> None:
        runner = self.add_runner("i-1")
        self.assertEqual(self.call("cordon", host="i-1", again=False)["status"], "done")
        self.assertEqual(self.hosts(), {"i-1": (True, True)})
        runner["maintenance_note"] = f"Paused by ebb at {int(time.time()) - 100}"
        self.assertEqual(self.hosts(), {"i-1": (True, False)})
        self.assertEqual(self.call("uncordon", host="i-1")["status"], "done")
        self.assertEqual(self.hosts(), {"i-1": (False, False)})
        self.assertEqual(self.call("cordon", host="i-2", again=False)["status"], "refused")

    def test_ebbd_spares_a_job_that_slips_in_after_the_pause(self) -> None:
        runner = self.add_runner("i-1")
        self.start_with_host('max_hosts = 2\nlabels = ["ebb"]\nmax_builds = 1')
        self.wait_until(lambda: runner["paused"])
        job = self.add_job("running", 1)
        runner["maintenance_note"] = "Paused by ebb at 0"
        self.wait_for_ticks(2)
        self.assertIn("i-1", self.seen("hosts"))
        job["status"] = "success"
        self.wait_until(lambda: not self.runners)
        self.assertNotIn("i-1", self.seen("hosts"))
