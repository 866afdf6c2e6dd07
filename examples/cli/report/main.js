// The sections that need no chart, and the page as a whole.

/** @param {Report} report */
function showWaste(report) {
  const replays = namedReplays(report);
  /** @type {{key: WastePart, label: string, hue: string}[]} */
  const allParts = [
    { key: "part_used_waste", label: "Part-used", hue: "teal" },
    { key: "empty_waste", label: "Empty", hue: stateHues.empty },
    { key: "boot_waste", label: "Booting", hue: stateHues.booting },
    { key: "drain_waste", label: "Draining", hue: stateHues.draining },
    { key: "standby_waste", label: "Stopped", hue: stateHues.stopped },
  ];
  const parts = allParts.filter(({ key }) =>
    replays.some(([, figures]) => (figures[key] ?? 0) >= 0.0005),
  );
  const stacks = replays.map(([label, figures]) => ({
    label,
    parts: parts.map(({ key, hue }) => ({ hue, size: figures[key] ?? 0 })),
    figure: percent(figures.waste),
  }));
  const rows = replays.map(([name, figures]) => [
    name,
    ...parts.map(({ key }) => percent(figures[key])),
  ]);
  fill("waste-legend", ...legend(parts));
  fill("waste-bars", ...bars(stacks));
  fill("waste-table", table(["", ...parts.map(({ label }) => label)], rows));
}

/** @param {Report} report */
function showDrains(report) {
  const { drains, drains_open, drain_p75_s, drain_p99_s } = report.saving.contender;
  const open = drains_open > 0 ? ` Still draining at the end: ${number(drains_open)}.` : "";
  if (drains === 0) {
    fill("drains-summary", `No host was drained and let go.${open}`);
    byId("drains-bars").closest("figure")?.remove();
    return;
  }
  fill(
    "drains-summary",
    `Of the ${number(drains)} drains that ended with the host let go, three in four ` +
      `took ${duration(drain_p75_s)} or less, and 99 in 100 took ${duration(drain_p99_s)} or less.${open}`,
  );
  const rows = report.drains.map(({ under_s, count }, i) => {
    const shorter = report.drains[i - 1];
    const size = count - (shorter?.count ?? 0);
    const [least, most] = [shorter?.under_s, under_s].map((s) => s && `${s / 60}`);
    const label =
      least && most ? `${least} to ${most} min` : least ? `Over ${least} min` : `Under ${most} min`;
    return { label, parts: [{ hue: stateHues.draining, size }], figure: number(size) };
  });
  fill("drains-bars", ...bars(rows));
}

/** @param {Report} report */
function showOverruns({ overruns }) {
  const rows = overruns.worst.map((job) => [
    titled(
      job.name || "(no name)",
      [job.repository, job.workflow].filter(Boolean).join(" \u00b7 "),
    ),
    number(job.runs),
    duration(job.median_s),
    duration(job.longest_s),
    percent(job.late_runs / job.runs, 0),
    duration(job.late_by_s),
  ]);
  fill("jobs-table", table(["Job", "Runs", "Median", "Longest", "Runs over", "Time over"], rows));
  fill(
    "jobs-note",
    `These are ${rows.length} of ${number(overruns.jobs)} jobs. Names that differ only in a commit ` +
      "id or a version count as one. Each estimate used only the runs that had finished by then.",
  );
}

/** @param {Report} report */
function showConfiguration({ config, gitlab_toml, saving: { retuned }, wait_name }) {
  const notes = [
    "Save this as ebb.toml. Each host type needs the name that your cloud knows it by.",
    config.owner_is_ours && "Choose an owner that no other autoscaler uses.",
    config.limit_is_ours &&
      "max_hosts bounds the bill, and is set a quarter above the most that the replay used.",
    "The daemon, ebbd, also needs a [cloud] and a [scheduler] table.",
  ];
  fill("config-note", notes.filter(Boolean).join(" "));
  fill("config", snippet(config.toml));
  if (!gitlab_toml || !retuned) return;
  const saved = retuned.share_saved ?? 0;
  const words =
    `These fixed idle settings were the best tried, in hindsight. They would cost ` +
    `${percent(Math.abs(saved), 0)} ${saved < 0 ? "more" : "less"} than yours, with a ${wait_name} of ` +
    `${duration(retuned.wait_s)}. Paste them over your own, and remove any sections for periods.`;
  fill(
    "gitlab",
    element("h3", {}, "Or keep GitLab Runner's autoscaler"),
    element("p", {}, words),
    snippet(gitlab_toml),
  );
}

/** @param {Report} report */
function showReport(report) {
  setUpCharts();
  showSaving(report);
  showCost(report);
  showDemand(report);
  showWaste(report);
  showHosts(report);
  showDrains(report);
  showOverruns(report);
  showConfiguration(report);
  fill(
    "footer",
    `Made by ebb ${report.version}, from a simulation. Times are in UTC. Charts use Chart.js.`,
  );
}

showReport(JSON.parse(byId("data").textContent ?? ""));
