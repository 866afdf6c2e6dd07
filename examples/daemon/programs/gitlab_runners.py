#!/usr/bin/env python3
"""GitLab CI as ebb's scheduler: one runner on each host, with the host's id as its description."""

import argparse
import time
import urllib.parse
from dataclasses import dataclass
from pathlib import Path

from protocol import VERBS, Api, Json, answer, done, refused

# A job that is being cancelled still runs its after_script.
ON_A_RUNNER = ("running", "canceling")
PAUSE_NOTE = "Paused by ebb at "
# A request for work that began before the pause may still be granted. GitLab gives one 60 s.
PAUSE_SETTLES_S = 90


@dataclass
class GitLab:
    api: Api
    projects: list[str]
    tag: str

    def listing(self, running: list[str], cordoned: list[str]) -> Json:
        # Each list is read before the one that its items move on to, so that none slips between.
        runners = self._runners()
        in_doubt = {each["id"] for each in runners if each["paused"] and self._may_have_work(each)}
        jobs = {job["id"]: self._describe(job, None) for job in self._pending_jobs()}
        hosts: dict[str, Json] = {}
        for runner in runners:
            name = runner["description"]
            own = self._jobs_on(runner)
            jobs.update({job["id"]: self._describe(job, name) for job in own})
            # Where GitLab gives this status, it covers projects that the token may not see.
            busy = runner["id"] in in_doubt or runner.get("job_execution_status") == "active"
            if runner["online"] or own or busy:
                host = hosts.setdefault(name, {"host": name, "cordoned": True, "busy": False})
                host["cordoned"] &= runner["paused"]
                host["busy"] |= busy
        return {"coverage": "complete", "hosts": list(hosts.values()), "jobs": list(jobs.values())}

    def cordon(self, host: str, again: bool) -> Json:
        note = f"{PAUSE_NOTE}{int(time.time())}"
        return self._update(host, {"paused": True, "maintenance_note": note})

    def uncordon(self, host: str) -> Json:
        return self._update(host, {"paused": False, "maintenance_note": ""})

    def forget(self, host: str) -> Json:
        for runner in self._runners_of(host):
            self.api.call("DELETE", f"/runners/{runner['id']}")
        return done()

    def _runners(self) -> list[Json]:
        runners = self.api.items("/runners", {"tag_list": self.tag})
        return [{**r, "description": r["description"] or f"#{r['id']}"} for r in runners]

    def _runners_of(self, host: str) -> list[Json]:
        return [runner for runner in self._runners() if runner["description"] == host]

    def _update(self, host: str, changes: Json) -> Json:
        runners = self._runners_of(host)
        for runner in runners:
            self.api.call("PUT", f"/runners/{runner['id']}", changes)
        return done() if runners else refused("GitLab has no runner of this description")

    def _may_have_work(self, runner: Json) -> bool:
        """A paused runner is idle only if it is seen so after the pause has settled."""
        asked_at = time.time()
        details = self.api.call("GET", f"/runners/{runner['id']}")
        stamp = (details["maintenance_note"] or "").removeprefix(PAUSE_NOTE)
        is_recent = stamp.isdecimal() and asked_at - int(stamp) < PAUSE_SETTLES_S
        return is_recent or details.get("job_execution_status") == "active"

    def _pending_jobs(self) -> list[Json]:
        paths = (f"/projects/{urllib.parse.quote(each, safe='')}/jobs" for each in self.projects)
        jobs = (job for path in paths for job in self.api.items(path, {"scope[]": "pending"}))
        return [job for job in jobs if self.tag in job["tag_list"]]

    def _jobs_on(self, runner: Json) -> list[Json]:
        path = f"/runners/{runner['id']}/jobs"
        return [job for state in ON_A_RUNNER for job in self.api.items(path, {"status": state})]

    @staticmethod
    def _describe(job: Json, host: str | None) -> Json:
        if "web_url" in job:
            project = urllib.parse.urlsplit(job["web_url"]).path.strip("/").split("/-/")[0]
        else:
            project = job["project"]["path_with_namespace"]
        group, _, repository = project.rpartition("/")
        return {
            "job": job["id"],
            "host": host,
            # A job is created with its pipeline, long before it could run.
            "since": job["started_at"] if host else time.time() - (job["queued_duration"] or 0),
            "labels": job.get("tag_list", []),
            "source": "gitlab",
            "org": group,
            "repo": repository,
            "workflow": job["stage"],
            "job_name": job["name"],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", required=True, help="such as https://gitlab.example.com")
    parser.add_argument("--token-file", type=Path, required=True)
    parser.add_argument("--project", action="append", required=True, help="may be repeated")
    parser.add_argument("--tag", required=True, help="one that only this fleet's runners have")
    parser.add_argument("verb", choices=VERBS)
    given = parser.parse_args()
    api = Api(given.url.rstrip("/") + "/api/v4", given.token_file)
    answer(GitLab(api, given.project, given.tag), given.verb)


if __name__ == "__main__":
    main()
