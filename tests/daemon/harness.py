"""Runs the ebbd that $EBBD names, in a temporary folder."""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import fake_world
from fake_world import Json


def program(script: str | Path, *arguments: str | Path) -> str:
    """The keys of a table that runs a Python script."""
    command = [sys.executable, "-B", "-S", str(script), *map(str, arguments)]
    return f'kind = "program"\ncommand = {json.dumps(command)}'


def fake(side: str) -> str:
    return program(fake_world.__file__, "world.json", side)


class DaemonTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.config = self.folder / "ebb.toml"

    def configure(
        self,
        pool: str = "max_hosts = 4",
        *,
        host_type: str = "cpus = 2",
        cloud: str = fake("cloud"),
        scheduler: str = fake("scheduler"),
        timeouts: str = "",
        interval: str = "50ms",
    ) -> None:
        self.config.write_text(
            f'owner = "test"\n{pool}\n[[host_types]]\n{host_type}\n[cloud]\n{cloud}\n'
            f'[scheduler]\n{scheduler}\n[daemon]\ninterval = "{interval}"\n'
            f'[timeouts]\ncloud_lag = "0s"\nscheduler_lag = "0s"\n{timeouts}\n'
        )

    def world(self) -> AbstractContextManager[Json]:
        return fake_world.opened(self.folder / "world.json")

    def seen(self, key: str) -> Json:
        with self.world() as world:
            value: Json = world[key]
            return value

    def start(self, *flags: str) -> "subprocess.Popen[bytes]":
        with (self.folder / "log").open("a") as log:
            daemon = subprocess.Popen([os.environ["EBBD"], *flags, self.config], stderr=log)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.terminate)
        return daemon

    def stop(self, daemon: "subprocess.Popen[bytes]") -> None:
        daemon.terminate()
        self.assertEqual(daemon.wait(60), 0, self.text("log"))

    def run_to_end(self, *flags: str) -> "subprocess.CompletedProcess[str]":
        command = [os.environ["EBBD"], *flags, str(self.config)]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)

    def text(self, name: str) -> str:
        path = self.folder / name
        return path.read_text() if path.exists() else ""

    def decisions(self, action: str) -> list[Json]:
        lines = self.text("ebb.state/decisions.jsonl").split("\n")[:-1]
        return [entry for entry in map(json.loads, lines) if entry.get("action") == action]

    def metric(self, name: str) -> float:
        lines = self.text("ebb.state/ebb.prom").splitlines()
        samples = [line for line in lines if line.startswith((name + " ", name + "{"))]
        return sum(float(line.split()[-1]) for line in samples)

    def wait_until(self, holds: Callable[[], object], seconds: float = 30) -> None:
        deadline = time.monotonic() + seconds
        while not holds():
            if time.monotonic() > deadline:
                self.fail(f"still waiting after {seconds} s. ebbd said:\n{self.text('log')}")
            time.sleep(seconds / 1000)

    def wait_for_ticks(self, count: int = 3) -> None:
        goal = self.metric("ebb_ticks_total") + count
        self.wait_until(lambda: self.metric("ebb_ticks_total") >= goal)
