"""The report in headless Chromium."""

from support import GITLAB, HEADER, HOSTILE, QUICK, InBrowser

VIEW = "(({{min, max}}) => [min, max])(Chart.getChart('{}-chart').scales.x)"

# How many pixels of a canvas have one of the theme's colours.
PIXELS = """{{
  const canvas = document.getElementById('{}-chart');
  const hex = getComputedStyle(document.body).getPropertyValue('--{}').trim();
  const rgb = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  const {{data}} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  data.filter((_, i) => i % 4 === 0 && rgb.every((value, k) => data[i + k] === value)).length
}}"""


class Page(InBrowser):
    def view(self, chart: str) -> tuple[float, float]:
        start, end = self.browser.evaluate(VIEW.format(chart))
        return start, end

    def assert_charts_drawn(self) -> None:
        for chart, hue in (("cost", "teal"), ("demand", "mist"), ("hosts", "amber")):
            self.assertGreater(self.browser.evaluate(PIXELS.format(chart, hue)), 50, chart)

    def test_the_browser_notices_errors_and_requests(self) -> None:
        self.page.write_text("<img src=missing.png><script>broken()</script>")
        self.browser.open(self.page)
        self.assertIn((self.folder / "missing.png").as_uri(), self.browser.requests)
        self.assertIn("broken is not defined", "".join(self.browser.errors))

    def test_a_replay_reads_in_either_theme_and_on_a_phone(self) -> None:
        data = self.report(f"replay jobs.csv {QUICK} --fixed-hosts 8")
        self.open_cleanly(360, "dark")
        self.assert_charts_drawn()
        self.browser.use_scheme("light")
        self.browser.settle()
        self.assert_charts_drawn()

        self.assertEqual(self.browser.text("h1"), data["headline"])
        self.assertEqual(self.browser.text("#config pre"), data["config"]["toml"])
        self.assertIn("Observed in your history7 s7 s7 s", self.browser.text("#figures"))
        worst = self.browser.text("#jobs-table tbody th")
        self.assertEqual(worst, f"{HOSTILE}<b>app</b> \u00b7 ci")
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('img, th b').length"), 0)

    def test_charts_zoom_and_the_timeline_explains_a_drain(self) -> None:
        data = self.report(f"replay jobs.csv {QUICK} --spare-hosts 1")
        self.open_cleanly()
        start, end = self.view("demand")
        self.browser.drag("#demand-chart", 0.4, 0.6)
        zoomed = self.view("demand")
        self.assertAlmostEqual((zoomed[1] - zoomed[0]) / (end - start), 0.21, delta=0.03)
        self.browser.evaluate("document.querySelector('#demand-zoom [title=Later]').click()")
        self.assertGreater(self.view("demand")[0], zoomed[0])
        self.browser.evaluate("document.querySelector('#demand-zoom :last-child').click()")
        self.assertEqual(self.view("demand"), (start, end))

        drains = [span for span in data["timeline"]["spans"] if span[2] == "draining"]
        longest = max(drains, key=lambda span: float(span[5] - span[4]))
        host, row, _, _, began, ended, reason = longest
        across, down = self.browser.evaluate(
            "{const {scales, chartArea: area, width, height} = Chart.getChart('hosts-chart');"
            f"[scales.x.getPixelForValue({(began + ended) / 2}) / width,"
            f"(area.bottom - area.height * {(row + 0.5) / data['timeline']['rows']}) / height]}}"
        )
        self.browser.drag("#hosts-chart", across, across, down)
        self.assertIn(f"Host {host} was draining", self.browser.text("#hosts-detail"))
        self.assertIn(f"Drained: {reason}.", self.browser.text("#hosts-detail"))
        self.assert_quiet()

    def test_a_comparison_shows_each_placement_in_turn(self) -> None:
        self.report(f"compare jobs.csv {QUICK} --until 2026-01-05T08:30:00Z --price 1.5")
        self.open_cleanly()
        self.assertIn("stand-in", self.browser.text("h1"))
        self.assertIn("karpenter (model)", self.browser.text("#cost-table"))
        self.assertNotIn("placing jobs", self.browser.text("#cost-table"))
        self.browser.evaluate("document.querySelector('#cost-choice [aria-pressed=false]').click()")
        self.assertIn("placing jobs", self.browser.text("#cost-table"))
        floor = "Chart.getChart('cost-chart').scales.y.min"
        self.assertGreater(self.browser.evaluate(floor), 0)
        self.browser.evaluate("document.querySelector('#cost-choice :last-child').click()")
        self.assertEqual(self.browser.evaluate(floor), 0)
        self.assert_quiet()

    def test_gitlab_has_its_own_settings_to_paste(self) -> None:
        self.write("config.toml", GITLAB)
        self.report("replay jobs.csv --tick 30s --gitlab config.toml")
        self.open_cleanly()
        self.assertIn("IdleCount", self.browser.text("#gitlab pre"))
        self.assertIn("Your set-up, retuned", self.browser.text("#figures"))

    def test_one_job_with_no_name_still_makes_a_page(self) -> None:
        self.write("one.csv", HEADER + "1767600000,1767600000,1767600060,,,\n")
        self.report("replay one.csv")
        self.open_cleanly()
        self.assertIn("too short", self.browser.text("h1"))
        self.assertIn("records no waits", self.browser.text("#observed-note"))
