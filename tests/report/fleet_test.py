"""The report for a real trace of 150,000 jobs."""

import os
import unittest
from pathlib import Path

from support import InBrowser

FLEET = Path(os.environ["EBB_SHARED_DIR"]) / "traces/fleet.csv.gz"


@unittest.skipUnless(FLEET.exists(), f"{FLEET} is missing")
class Fleet(InBrowser):
    def test_it_is_small_and_says_what_it_left_out(self) -> None:
        (self.folder / FLEET.name).symlink_to(FLEET.resolve())
        self.report(f"replay {FLEET.name} --target-wait 5s --warmup 4d --spare-hosts 2")
        self.assertLess(self.page.stat().st_size, 3_000_000)
        self.open_cleanly()
        self.assertIn("Only the lowest 60 rows", self.browser.text("#hosts-note"))
