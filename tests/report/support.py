"""A scratch folder with a small history in it, and `ebb` to run there."""

import json
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browser import CHROMIUM, Browser

HOSTILE = "</script><img src=x onerror=alert(1)>"
HEADER = "queued_at,started_at,finished_at,repo,workflow,job_name\n"
START = 1_767_600_000
# A coarse tick keeps the many replays of a report quick.
QUICK = "--host-cpus 16 --tick 30s"

GITLAB = """concurrent = 20
[[runners]]
name = "docker"
executor = "docker+machine"
token = "hush-token"
[runners.machine]
IdleCount = 15
IdleTime = 3600
MachineName = "ci-%s"
MachineOptions = ["amazonec2-secret-key=hush-key"]
"""


def history() -> str:
    """Four hours of jobs that each waited 7 s, with a lull in the middle."""
    dice = random.Random(1)
    rows = []
    for job in range(200):
        at = START + job // 4 * 216 + (3600 if job >= 100 else 0) + int(dice.random() * 20)
        name, spread = (HOSTILE, 1500) if job % 4 == 0 else (f"unit <!-- {job % 4}", 60)
        runs = 200 + int(dice.random() * spread)
        rows.append(f"{at},{at + 7},{at + 7 + runs},<b>app</b>,ci,{name}\n")
    return HEADER + "".join(rows)


class WithHistory(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.page = self.folder / "report.html"
        self.write("jobs.csv", history())

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def ebb(self, arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        command = [os.environ["EBB_COMMAND"], *arguments.split()]
        ran = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(ran.returncode, status, ran.stderr)
        return ran

    def figures(self, arguments: str) -> Any:
        return json.loads(self.ebb(f"{arguments} --json").stdout)

    def report(self, arguments: str) -> Any:
        """Writes the page, and gives the data in it."""
        self.ebb(f"{arguments} --report report.html")
        found = re.search(r'"application/json">(.*?)</script>', self.page.read_text())
        assert found
        return json.loads(found[1])


class InBrowser(WithHistory):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        if not CHROMIUM:
            raise unittest.SkipTest("chromium is not on PATH")
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def assert_quiet(self) -> None:
        self.assertEqual(self.browser.errors, [])
        self.assertEqual(self.browser.requests, [])

    def open_cleanly(self, width: int = 1100, scheme: str = "light") -> None:
        self.browser.open(self.page, width, scheme)
        self.assert_quiet()
        # The footer is filled last.
        self.assertIn("Made by ebb", self.browser.text("footer"))
        self.assertNotRegex(self.browser.text("main"), r"NaN|undefined|null|Infinity")
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), width)
