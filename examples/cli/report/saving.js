// The top of the page: the saving, and what it rests on.

/** @param {Report} report */
function showSaving(report) {
  const { contender, observed } = report.saving;
  const jobs = `${number(contender.jobs)} ${report.synthetic ? "made-up " : ""}jobs`;
  const madeUp = "The jobs are made up. For your own figures, name a trace.";
  const cautions = report.synthetic ? [madeUp, ...report.cautions] : report.cautions;
  fill(
    "period",
    `${jobs}, with figures from ${fullDate(report.from)} to ${fullDate(report.until)}`,
  );
  fill("headline", report.headline);
  fill("amounts", ...prose(report.amounts));
  fill("cautions", ...cautions.map((text) => element("li", {}, ...prose(text))));
  fill("tiles", ...savingTiles(report));
  fill("figures", savingTable(report));
  fill(
    "observed-note",
    observed
      ? "Observed waits are the history's own. They include delays that a replay leaves out, " +
          "such as handing a job to its runner."
      : "The history records no waits, so the simulated ones cannot be checked against it.",
  );
  fill("placement-verdict", ...prose(report.placement_verdict));
  fill("assumptions", ...report.assumptions.map((text) => element("li", {}, ...prose(text))));
}

/** @param {Report} report */
function savingTiles(report) {
  const { baseline, contender, steered, observed, stand_in } = report.saving;
  if (contender.share_saved === null) return [];
  /** @param {string} title @param {string} figure @param {string} tone @param {string} detail */
  const tile = (title, figure, tone, detail) =>
    element(
      "div",
      { className: "tile" },
      title,
      element("b", { className: tone }, figure),
      element("span", {}, ...prose(detail)),
    );
  /** @param {string} title @param {Figures} figures @param {string} detail */
  const costTile = (title, figures, detail) => {
    const saved = Math.round((figures.share_saved ?? 0) * 100);
    if (saved === 0) return tile(title, "The same", "", detail);
    if (saved < 0) return tile(title, `${-saved}% more`, "worse", detail);
    return tile(title, `${saved}% less`, figures.waits === "longer" ? "" : "better", detail);
  };

  const scheduler = {
    spread: "with a scheduler that spreads jobs",
    pack: "with a scheduler that packs jobs",
  }[report.placement];
  const advised = "if your scheduler takes ebb's advice";
  const waits =
    `against ${duration(baseline.wait_s)} under ${stand_in ? "the stand-in" : "your set-up"}` +
    (observed && report.wait_name === "mean wait"
      ? `, and ${duration(observed.mean_wait_s)} observed`
      : "");
  const tone = { shorter: "better", comparable: "", longer: "worse" }[contender.waits];
  return [
    costTile("Cost", contender, scheduler ?? advised),
    tile(capitalised(report.wait_name), duration(contender.wait_s), tone, waits),
    ...(steered ? [costTile("Cost if ebb also places jobs", steered, advised)] : []),
  ];
}

/** @param {Report} report */
function savingTable(report) {
  const { matched, retuned, observed } = report.saving;
  const replays = namedReplays(report);
  if (matched) replays.splice(2, 0, [`ebb, aiming at ${duration(matched.target_wait_s)}`, matched]);
  if (retuned) replays.splice(1, 0, ["Your set-up, retuned", retuned]);
  /** @param {Waits} of */
  const waits = (of) => [of.mean_wait_s, of.p95_wait_s, of.p99_wait_s].map(duration);
  const rows = replays.map(([name, figures]) => [
    name,
    ...waits(figures),
    amount(figures.cost ?? figures.paid_cpu_hours),
    percent(figures.waste),
    number(figures.peak_hosts),
  ]);
  if (observed) rows.unshift(["Observed in your history", ...waits(observed), "", "", ""]);
  const expense = report.priced ? "Cost" : "CPU-hours paid";
  return table(["", "Mean wait", "p95 wait", "p99 wait", expense, "Waste", "Most hosts"], rows);
}
