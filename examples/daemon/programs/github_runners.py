#!/usr/bin/env python3
"""GitHub Actions as ebb's scheduler: an organisation runner on each host, named by its id."""

import argparse
import urllib.parse
from dataclasses import dataclass
from pathlib import Path

from protocol import VERBS, Api, ApiError, Json, answer, done, refused

# A run may have jobs queued or running in any of these states.
OPEN_RUNS = ("queued", "waiting", "in_progress")
MOST_RUNS_LISTED = 1000
CONCLUSIONS = {"success": "success", "cancelled": "cancelled"}


@dataclass
class GitHub:
    api: Api
    organisation: str
    repositories: list[str]
    label: str

    def listing(self, running: list[str], cordoned: list[str]) -> Json:
        jobs, complete = self._open_jobs()
        # A job's run leaves the lists with its last job, so the ending must be asked for.
        for name in running:
            if name not in jobs and (job := self._job(name)):
                jobs[name] = job
        ended = {name: jobs.pop(name) for name in list(jobs) if jobs[name]["status"] == "completed"}

        # Deleting was the cordon. If the runner is there after all, what GitHub says replaces this.
        hosts = {host: {"host": host, "cordoned": True} for host in cordoned}
        for runner in self._runners({}):
            hosts.pop(runner["name"], None)
            ours = self._has_label([label["name"] for label in runner["labels"]])
            if runner["busy"] or (ours and runner["status"] == "online"):
                hosts[runner["name"]] = {"host": runner["name"], "busy": runner["busy"]}
        return {
            "coverage": "complete" if complete else "partial",
            "hosts": list(hosts.values()),
            "jobs": [self._describe(name, job) for name, job in jobs.items()],
            "events": [self._ending(name, ended[name]) for name in running if name in ended],
        }

    def cordon(self, host: str, again: bool) -> Json:
        """GitHub cannot pause a runner. It can delete one, and refuses to while it has a job."""
        runners = [each for each in self._runners({"name": host}) if each["name"] == host]
        if not runners:
            return done() if again else refused("GitHub has no runner of this name")
        if runners[0]["busy"]:
            return refused("the runner has a job")
        try:
            self.api.call("DELETE", f"/orgs/{self.organisation}/actions/runners/{runners[0]['id']}")
        except ApiError as error:
            if error.status == 422:
                return refused("the runner has just been given a job")
            raise
        return done()

    def uncordon(self, host: str) -> Json:
        return refused("a deleted runner cannot be brought back", scope="everything")

    def forget(self, host: str) -> Json:
        """A host that the cloud took back leaves its runner behind."""
        return self.cordon(host, again=True)

    def _runners(self, query: Json) -> list[Json]:
        return list(self.api.items(f"/orgs/{self.organisation}/actions/runners", query, "runners"))

    def _has_label(self, labels: list[str]) -> bool:
        return self.label.lower() in (label.lower() for label in labels)

    def _open_jobs(self) -> tuple[dict[str, Json], bool]:
        jobs: dict[str, Json] = {}
        complete = True
        for repository in self.repositories:
            runs = f"/repos/{self.organisation}/{repository}/actions/runs"
            ids: set[int] = set()
            for status in OPEN_RUNS:
                found = list(self.api.items(runs, {"status": status}, "workflow_runs"))
                complete = complete and len(found) < MOST_RUNS_LISTED
                ids.update(run["id"] for run in found)
            for run in sorted(ids):
                for job in self.api.items(f"{runs}/{run}/jobs", {}, "jobs"):
                    if self._has_label(job["labels"]):
                        jobs[f"{repository}/{job['id']}"] = job
        return jobs, complete

    def _job(self, name: str) -> Json | None:
        repository, number = name.split("/")
        try:
            path = f"/repos/{self.organisation}/{repository}/actions/jobs/{number}"
            job: Json = self.api.call("GET", path)
        except ApiError as error:
            if error.status == 404:
                return None
            raise
        return job

    @staticmethod
    def _describe(name: str, job: Json) -> Json:
        host = job["runner_name"] or None
        # As GitHub spells them, which is how an export has them.
        organisation, repository = urllib.parse.urlsplit(job["html_url"]).path.split("/")[1:3]
        return {
            "job": name,
            "host": host,
            "since": job["started_at" if host else "created_at"],
            "held": not host and job["status"] != "queued",
            "labels": [label.lower() for label in job["labels"]],
            "source": "github",
            "org": organisation,
            "repo": repository,
            "workflow": job["workflow_name"],
            "job_name": job["name"],
        }

    @staticmethod
    def _ending(name: str, job: Json) -> Json:
        conclusion = CONCLUSIONS.get(job["conclusion"], "failure")
        at = job["completed_at"]
        return {"event": "job_finished", "job": name, "at": at, "conclusion": conclusion}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="https://api.github.com")
    parser.add_argument("--token-file", type=Path, required=True)
    parser.add_argument("--org", required=True)
    parser.add_argument("--repo", action="append", required=True, help="may be repeated")
    parser.add_argument("--label", required=True, help="one that only this fleet's runners have")
    parser.add_argument("verb", choices=VERBS)
    given = parser.parse_args()
    answer(GitHub(Api(given.url, given.token_file), given.org, given.repo, given.label), given.verb)


if __name__ == "__main__":
    main()
