// Demand and capacity over time.

/** @param {Report} report */
function showDemand(report) {
  const { usage } = report;
  const contender = policyName(report.policy, report.placement);
  /** @type {{series: Series, label: string, hue: string, stack: string, fill?: string}[]} */
  const layers = [
    { series: "paid", label: `Paid: ${contender}`, hue: "teal", stack: "after" },
    {
      series: "baseline_paid",
      label: `Paid: ${baselineName(report).toLowerCase()}`,
      hue: "grey",
      stack: "before",
    },
    { series: "running", label: "Running jobs", hue: "mist", stack: "jobs", fill: "origin" },
    { series: "waiting", label: "Waiting jobs", hue: "amber", stack: "jobs", fill: "-1" },
  ];
  const datasets = layers.map(({ label, hue, stack, fill }) => ({
    label,
    data: [],
    stack,
    fill: fill ?? false,
    borderColor: colour(hue),
    backgroundColor: colour(hue),
    borderWidth: fill ? 0 : 1.5,
    borderJoinStyle: "round",
    pointRadius: 0,
  }));
  /** @typedef {ChartTooltipItem<{x: number, y: number}>} Item */
  const callbacks = {
    title: (/** @type {Item[]} */ [item]) => moment(item.raw.x),
    label: (/** @type {Item} */ { dataset, raw }) => `${dataset.label}, ${number(raw.y, 1)} CPUs`,
  };
  const chart = new Chart(byId("demand-chart"), {
    type: "line",
    data: { datasets },
    options: {
      scales: {
        x: timeAxis(),
        y: { ...axis("CPUs", (cpus) => number(cpus, 1)), min: 0, stacked: true },
      },
      interaction: { mode: "index", intersect: false },
      plugins: { legend: { display: false }, tooltip: { callbacks } },
    },
  });

  /**
   * Averages the steps in view down to a point every few pixels.
   * @param {Period} view
   */
  const resample = (view) => {
    const first = Math.floor((view.from - report.from) / usage.step_s);
    const end = Math.min(
      Math.ceil((view.until - report.from) / usage.step_s) + 1,
      usage.paid.length,
    );
    const stride = Math.max(
      Math.ceil((end - first) / Math.max(chart.canvas.clientWidth / 3, 50)),
      1,
    );
    layers.forEach(({ series }, layer) => {
      const points = [];
      for (let i = first; i < end; i += stride) {
        const steps = usage[series].slice(i, i + stride);
        points.push({ x: report.from + i * usage.step_s, y: sum(steps) / steps.length });
      }
      chart.data.datasets[layer].data = points;
    });
    fill(
      "demand-note",
      `${moment(view.from)} to ${moment(view.until)} UTC. Each point is the mean of ` +
        `${duration(stride * usage.step_s)}, so briefer peaks do not show. Drag across to zoom.`,
    );
  };

  fill("demand-legend", ...legend(layers));
  makeZoomable(chart, "demand-zoom", report, 12 * usage.step_s, resample)(report.from, Infinity);
}
