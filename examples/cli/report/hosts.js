// The host timeline, with the reason for each drain.

/** A drain that ended in a reopening is drawn apart from one that let its host go. */
const stateHues = {
  booting: "purple",
  busy: "teal",
  empty: "grey",
  reopened: "sand",
  draining: "amber",
  stopped: "blue",
};

/** @type {Record<string, string>} */
const causeNames = {
  empty: "Surplus, and already empty",
  shortest_drain: "Surplus, and expected to empty soonest",
  least_utilised: "Surplus, and the least used",
  oldest: "Surplus, and the oldest",
  too_old: "Past its age limit",
  worn_out: "Had run its limit of jobs",
  making_way: "Making way for a host of another type",
};

/** @param {Span} span */
function drainOutcome([, , , next]) {
  if (next === "draining") return "still draining";
  if (next === "gone") return "terminated";
  return next === "stopped" ? "stopped" : "reopened";
}

/** @param {Span} span */
function drawnAs(span) {
  return span[2] === "draining" && drainOutcome(span) === "reopened" ? "reopened" : span[2];
}

/** @param {Span} span */
function describeSpan(span) {
  const [host, , state, next, from, until, reason] = span;
  const outcome = state === "draining" && next !== state ? `, then ${drainOutcome(span)}` : "";
  const action = {
    booting: "Started",
    draining: "Drained",
    stopped: "Stopped",
    busy: "Reopened",
    empty: "Reopened",
  };
  return [
    element("b", {}, `Host ${host}`),
    ` was ${state} for ${duration(until - from)} from ${moment(from)}${outcome}.`,
    reason && ` ${action[state]}: ${reason}.`,
  ];
}

/** @param {Chart} chart @param {Span[]} spans @param {number} rows @param {Span} [marked] */
function drawSpans({ ctx, chartArea, scales }, spans, rows, marked) {
  const height = chartArea.height / rows;
  /** @param {Span} span @returns {[number, number, number, number]} */
  const box = ([, row, state, , from, until]) => {
    const left = Math.max(scales.x.getPixelForValue(from), chartArea.left);
    const right = Math.min(scales.x.getPixelForValue(until), chartArea.right);
    const width = Math.max(right - left, state === "draining" && from === until ? 2 : 0);
    return [left, Math.round(chartArea.bottom - (row + 1) * height), width, Math.floor(height) - 1];
  };
  ctx.save();
  for (const [state, hue] of Object.entries(stateHues)) {
    ctx.fillStyle = colour(hue)();
    for (const span of spans) if (drawnAs(span) === state) ctx.fillRect(...box(span));
  }
  ctx.strokeStyle = colour("ink")();
  if (marked && spans.includes(marked)) ctx.strokeRect(...box(marked));
  ctx.restore();
}

/** @param {Chart} chart @param {Span[]} spans @param {number} rows @param {MouseEvent} event */
function spanAt({ chartArea, scales }, spans, rows, { offsetX, offsetY }) {
  const row = Math.floor(((chartArea.bottom - offsetY) / chartArea.height) * rows);
  const [early, time, late] = [-3, 0, 3].map((dx) => scales.x.getValueForPixel(offsetX + dx));
  const near = spans.filter((span) => span[1] === row && span[4] <= late && span[5] >= early);
  // A drain can be too thin to point at.
  return near.find((span) => span[2] === "draining") ?? near.find((span) => span[5] >= time);
}

/** @param {Span[]} spans */
function longestDrains(spans) {
  const drains = spans.filter((span) => span[2] === "draining");
  drains.sort((a, b) => b[5] - b[4] - (a[5] - a[4]));
  const rows = drains.slice(0, 5).map((span) => {
    const [host, , , , from, until, reason] = span;
    return [
      titled(`Host ${host}`, capitalised(reason)),
      moment(from),
      duration(until - from),
      drainOutcome(span),
    ];
  });
  return table(["", "Began", "Lasted", "Outcome"], rows);
}

/** @param {Report} report */
function drainCauses(report) {
  const rows = [...report.causes]
    .sort((a, b) => b.count - a.count)
    .map(({ why, count, reopened, total_s }) => [
      causeNames[why] ?? capitalised(why.replaceAll("_", " ")),
      number(count),
      percent(reopened / count, 0),
      duration(total_s / count),
    ]);
  return table(["", "Drains", "Reopened", "Mean length"], rows);
}

/** @param {Report} report */
function timelineOmissions({ from, timeline }) {
  const { rows, most_hosts } = timeline;
  return (
    (timeline.from > from
      ? ` To keep this file small, the time before ${moment(timeline.from)} is left out.`
      : "") +
    (most_hosts > rows ? ` Only the lowest ${rows} rows of ${number(most_hosts)} are shown.` : "")
  );
}

/** @param {Report} report */
function showHosts(report) {
  const { timeline } = report;
  const whole = { from: timeline.from, until: report.until };
  /** @type {Span[]} */
  let inView = [];
  let rows = 1;
  /** @type {Span | undefined} */
  let marked;

  byId("hosts-plot").style.height = `${Math.min(Math.max(timeline.rows * 16, 80), 420) + 30}px`;
  const chart = new Chart(byId("hosts-chart"), {
    type: "scatter",
    data: { datasets: [] },
    options: {
      scales: { x: timeAxis(), y: { display: false } },
      events: [],
      plugins: { legend: { display: false } },
    },
    plugins: [{ beforeDatasetsDraw: (drawn) => drawSpans(drawn, inView, rows, marked) }],
  });
  /** @param {MouseEvent} event */
  const pointAt = (event) => {
    const span = spanAt(chart, inView, rows, event);
    if (!span || span === marked) return;
    marked = span;
    fill("hosts-detail", ...describeSpan(span));
    chart.draw();
  };
  chart.canvas.addEventListener("pointermove", pointAt);
  chart.canvas.addEventListener("pointerdown", pointAt);

  const show = makeZoomable(chart, "hosts-zoom", whole, 600, (view) => {
    inView = timeline.spans.filter((span) => span[4] <= view.until && span[5] >= view.from);
    rows = inView.reduce((most, span) => Math.max(most, span[1] + 1), Math.min(timeline.rows, 16));
    fill("hosts-table", longestDrains(inView));
    fill(
      "hosts-note",
      `${moment(view.from)} to ${moment(view.until)} UTC. A new host takes the lowest free row. ` +
        `Drag across to zoom.${timelineOmissions(report)}`,
    );
  });

  // It opens on a stretch that has drains to show.
  const drains = timeline.spans.filter((span) => span[2] === "draining");
  show(drains[drains.length >> 1]?.[4] ?? whole.from, chart.canvas.clientWidth * 25);
  /** @param {string} state */
  const nameOf = (state) => (state === "reopened" ? "Draining, then reopened" : capitalised(state));
  const states = Object.entries(stateHues).filter(([state]) =>
    timeline.spans.some((span) => drawnAs(span) === state),
  );
  fill("hosts-legend", ...legend(states.map(([state, hue]) => ({ label: nameOf(state), hue }))));
  fill("causes", drainCauses(report));
}
