// Cost against wait, for every policy.

/** @typedef {{label: string, hue: string, chosen: Point, points: Point[]}} Line */

/** A logarithmic axis has no zero, so shorter waits are drawn here. */
const shortestWait = 0.1;

/** @param {Report} report */
function showCost(report) {
  /** @param {number} value */
  const expense = (value) => (report.priced ? amount(value) : percent(value));
  const expenseName = report.priced ? "Cost" : "Waste";
  const chart = costChart(report, expenseName, expense);
  const placements = [
    ...new Set(report.curves.filter((c) => c.policy !== "ebb").map((c) => c.placement)),
  ];

  // The scheduler's, or none to show every curve.
  /** @type {string | undefined} */
  let placement = report.placement === "spread" ? "spread" : "pack";
  if (placements.length < 2) placement = undefined;
  // Tuned policies lie close together, and the baseline may be far from them.
  let closeUp = report.tuned;

  const show = () => {
    const lines = costLines(report, placement);
    const framed = lines.slice(closeUp ? 1 : 0).map((line) => line.chosen);
    frameCostChart(chart, framed, report.target_s, closeUp);
    chart.data.datasets = lines.flatMap(costDatasets);
    chart.update();
    fill("cost-legend", ...legend(lines));
    const rows = lines.map(({ label, chosen }) => [
      titled(label, chosen.settings),
      duration(chosen.wait_s),
      chosen.expense === null ? "n/a" : expense(chosen.expense),
    ]);
    fill(
      "cost-table",
      table(["At the large points", capitalised(report.wait_name), expenseName], rows),
    );
    for (const { button, isOn } of toggles) button.ariaPressed = String(isOn());
  };

  /** @param {string} label @param {() => boolean} isOn @param {() => void} press */
  const toggle = (label, isOn, press) => {
    const onclick = () => {
      press();
      show();
    };
    return { button: element("button", { onclick }, label), isOn };
  };
  const toggles = [
    ...(placement ? placements : []).map((name) =>
      toggle(
        `Scheduler ${name}s`,
        () => placement === name,
        () => (placement = name),
      ),
    ),
    toggle(
      "Close up",
      () => closeUp,
      () => (closeUp = !closeUp),
    ),
  ];
  fill("cost-choice", ...toggles.map(({ button }) => button));
  show();
  fill("cost-note", costNote(report));
}

/** @param {Chart} chart @param {Point[]} points @param {number} target @param {boolean} closeUp */
function frameCostChart(chart, points, target, closeUp) {
  const waits = [target, ...points.map((point) => point.wait_s)];
  const expenses = points.map((point) => point.expense ?? 0);
  Object.assign(chart.options.scales.x, {
    min: Math.max(Math.min(...waits, target / 3) / 2, shortestWait * 0.8),
    max: Math.max(...waits, target * 3, 0.5) * 2,
  });
  Object.assign(chart.options.scales.y, {
    min: closeUp ? 0.7 * Math.min(...expenses) : 0,
    max: 1.3 * Math.max(...expenses) || 1,
  });
}

/** @param {Report} report */
function costNote(report) {
  const models = report.tuned
    ? "The models were tuned in hindsight on these jobs, and ebb was not."
    : "The models are at their defaults; ebb compare tunes each of them to your target.";
  const sentences = [
    "ebb's line runs from a quarter of your target to four times it.",
    report.curves.some((curve) => curve.policy !== "ebb") && models,
    (report.tuned || report.baseline_tried.length > 0) &&
      "Small points are other settings that were tried, and lines join the best.",
    `Waits under ${duration(shortestWait)} are drawn there.`,
    "Points far off are left out, as the baseline may be when close up.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Report} report @param {string | undefined} placement @returns {Line[]} */
function costLines(report, placement) {
  const hues = ["amber", "purple", "pink", "olive", "red"];
  const peers = [...new Set(report.curves.map((c) => c.policy).filter((name) => name !== "ebb"))];
  /** @param {Curve} curve */
  const hueOf = (curve) => {
    if (curve.policy !== "ebb") return hues[peers.indexOf(curve.policy) % hues.length];
    return curve.placement === "lifetime" ? "blue" : "teal";
  };
  /** @param {Curve} curve */
  const isShown = (curve) =>
    !placement || (curve.placement === "spread") === (placement === "spread");
  const chosen = report.baseline_point;
  return [
    { label: baselineName(report), hue: "ink", chosen, points: report.baseline_tried },
    ...report.curves.filter(isShown).map((curve) => ({
      ...curve,
      label: policyName(curve.policy, curve.placement),
      hue: hueOf(curve),
    })),
  ];
}

/**
 * The points that no other beats on both counts.
 * @param {Point[]} points
 */
function frontier(points) {
  const byWait = [...points].sort((a, b) => a.wait_s - b.wait_s);
  /** @param {Point} point */
  const expense = (point) => point.expense ?? Infinity;
  return byWait.filter((point, i) => byWait.slice(0, i).every((p) => expense(point) < expense(p)));
}

/** @param {Line} line @returns {ChartDataset[]} */
function costDatasets({ label, hue, chosen, points }) {
  /** @param {Point[]} some */
  const placed = (some) =>
    some.flatMap((point) =>
      point.expense === null
        ? []
        : [{ x: Math.max(point.wait_s, shortestWait), y: point.expense, point }],
    );
  const solid = { label, borderColor: colour(hue), backgroundColor: colour(hue) };
  return [
    {
      ...solid,
      data: placed([chosen]),
      pointRadius: 6.5,
      pointHoverRadius: 8,
      borderColor: colour("card"),
    },
    {
      ...solid,
      data: placed(frontier(points)),
      showLine: true,
      borderWidth: 1.5,
      pointRadius: 0,
      pointHitRadius: 0,
      order: 1,
    },
    {
      label,
      data: placed(points),
      backgroundColor: colour(hue, "70"),
      borderWidth: 0,
      pointRadius: 2.5,
      order: 2,
    },
  ];
}

/** @param {Report} report @param {string} expenseName @param {(value: number) => string} expense */
function costChart(report, expenseName, expense) {
  const roundWaits = [0.1, 0.3, 1, 3, 10, 30, 60, 180, 600, 1800, 7200, 21600, 86400, 864000];
  /** @param {ChartScale} scale */
  const afterBuildTicks = (scale) => {
    scale.ticks = roundWaits
      .filter((s) => s >= scale.min && s <= scale.max)
      .map((value) => ({ value }));
  };
  /** @param {ChartTooltipItem<{point: Point, y: number}>} item */
  const label = ({ dataset, raw }) => [
    `${dataset.label}: ${expense(raw.y)} at ${duration(raw.point.wait_s)}`,
    ...raw.point.settings.split(" ").filter(Boolean),
  ];
  const yAxis = axis(expenseName, (value) =>
    report.priced ? number(value, 2) : percent(value, 0),
  );
  const quiet = colour("quiet");

  /** @param {Chart} chart */
  const markTarget = ({ ctx, chartArea, scales }) => {
    const x = scales.x.getPixelForValue(report.target_s);
    ctx.save();
    ctx.fillStyle = quiet();
    for (let y = chartArea.top; y < chartArea.bottom - 4; y += 8) ctx.fillRect(x, y, 1, 4);
    ctx.fillText("Your target", x + 6, chartArea.top + 14);
    ctx.restore();
  };

  return new Chart(byId("cost-chart"), {
    type: "scatter",
    data: { datasets: [] },
    options: {
      scales: {
        x: {
          ...axis(capitalised(report.wait_name), duration),
          type: "logarithmic",
          afterBuildTicks,
        },
        y: { ...yAxis, min: 0, ticks: { ...yAxis.ticks, includeBounds: false } },
      },
      interaction: { mode: "nearest", intersect: false },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: { label },
          filter: (/** @type {unknown} */ _, /** @type {number} */ index) => index === 0,
        },
      },
    },
    plugins: [{ beforeDatasetsDraw: markTarget }],
  });
}
