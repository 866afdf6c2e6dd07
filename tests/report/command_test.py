"""The saving and the report, as the command gives them."""

from support import GITLAB, QUICK, WithHistory, history

REPLAY = f"replay jobs.csv {QUICK}"

CLUSTER = """owner = "ci-eu"
max_hosts = 9
[[host_types]]
cpus = 16
[launch_options]
user_data = "hush-data"
[cloud]
secret_access_key = "hush-key"
"""


class Saving(WithHistory):
    def test_a_fixed_fleet_is_paid_for_throughout(self) -> None:
        found = self.figures(f"{REPLAY} --fixed-hosts 8 --price 2 --warmup 10m")
        times = [int(row.split(",")[0]) for row in history().splitlines()[1:]]
        hours = (max(times) - min(times) - 600) / 3600
        self.assertAlmostEqual(found["saving"]["baseline"]["cost"], 8 * 2 * hours)
        self.assertEqual(found["saving"]["observed"]["mean_wait_s"], 7)

    def test_the_saving_is_under_spread_and_placement_is_a_second_figure(self) -> None:
        found = self.figures(f"{REPLAY} --fixed-hosts 8")
        saving = found["saving"]
        spread = self.figures(f"{REPLAY} --placement spread")
        self.assertEqual(saving["contender"]["host_hours"], spread["host_hours"])
        self.assertEqual(saving["steered"]["host_hours"], found["host_hours"])
        share = 1 - spread["host_hours"] / saving["baseline"]["host_hours"]
        self.assertAlmostEqual(saving["contender"]["share_saved"], share)
        self.assertIsNone(saving["contender"]["cost"])
        summary = self.ebb(f"{REPLAY} --fixed-hosts 8").stdout
        self.assertIn(f"ebb would cost {share:.0%} less than your present set-up", summary)

        chosen = self.figures(f"{REPLAY} --fixed-hosts 8 --placement lifetime")["saving"]
        self.assertEqual(chosen["contender"]["host_hours"], found["host_hours"])
        self.assertNotIn("steered", chosen)

    def test_it_says_when_ebb_costs_more(self) -> None:
        summary = self.ebb(f"{REPLAY} --fixed-hosts 1").stdout
        self.assertRegex(summary, r"cost \d+% more than .*, but jobs would wait less")
        self.assertIn("The waits are not comparable", summary)

    def test_spare_hosts_and_idle_time_each_cost_more(self) -> None:
        least, spare, idle = (
            self.figures(f"{REPLAY} {flags}")["saving"]["baseline"]["host_hours"]
            for flags in ("--spare-hosts 0", "--spare-hosts 2", "--idle-time 30m")
        )
        self.assertLess(least, min(spare, idle))

    def test_the_stand_in_is_named_and_meets_the_target(self) -> None:
        data = self.report(f"{REPLAY} --target-wait 20s")
        self.assertIn("stand-in", data["headline"])
        self.assertIn("You did not describe your present set-up", data["cautions"][0])
        self.assertLessEqual(data["saving"]["baseline"]["mean_wait_s"], 20)


class Report(WithHistory):
    def test_the_configuration_gives_the_figures_that_are_promised(self) -> None:
        data = self.report(f"{REPLAY} --fixed-hosts 8 --target-wait p90=40s --boot 2m")
        self.write("ebb.toml", data["config"]["toml"])
        again = self.figures("replay jobs.csv --config ebb.toml --tick 30s --placement spread")
        self.assertEqual(again["host_hours"], data["saving"]["contender"]["host_hours"])

    def test_no_secret_reaches_the_page(self) -> None:
        self.write("cluster.toml", CLUSTER)
        data = self.report("replay jobs.csv --tick 30s --config cluster.toml --fixed-hosts 12")
        self.assertIn('owner = "ci-eu"\nmax_hosts = 9', data["config"]["toml"])
        self.assertNotIn("hush", self.page.read_text())

    def test_gitlab_is_a_present_set_up_and_keeps_its_secrets(self) -> None:
        self.write("config.toml", GITLAB)
        arguments = "jobs.csv --tick 30s --until 2026-01-05T09:00:00Z --gitlab config.toml"
        own = self.figures(f"replay {arguments} --policy gitlab")
        for command in ("replay", "compare"):
            data = self.report(f"{command} {arguments}")
            self.assertEqual(data["saving"]["baseline"]["host_hours"], own["host_hours"])
            self.assertEqual(data["policy"], "ebb")
            self.assertIn("IdleCount", data["gitlab_toml"])
            self.assertNotIn("hush", self.page.read_text())

    def test_mistakes_are_refused_and_destroy_nothing(self) -> None:
        self.write("config.toml", GITLAB)
        self.write("jobs.html", "kept")
        for arguments, status, words in (
            ("--report jobs.csv", 2, "ends in .html"),
            ("jobs.html --report jobs.html", 2, "among the input"),
            ("jobs.csv --report missing/report.html", 1, "cannot write missing/report.html"),
            ("jobs.csv --fixed-hosts 0", 2, "not from 1 to"),
            ("jobs.csv --fixed-hosts 2 --idle-time 5m", 2, "has no --spare-hosts"),
            ("jobs.csv --fixed-hosts 2 --gitlab config.toml", 2, "is your present set-up"),
        ):
            for command in ("replay", "compare"):
                self.assertIn(words, self.ebb(f"{command} {arguments}", status).stderr)
        self.assertEqual((self.folder / "jobs.html").read_text(), "kept")
        self.assertIn("queued_at", (self.folder / "jobs.csv").read_text())
