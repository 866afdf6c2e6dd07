// What the charts share: colours that follow the theme, axes, and zooming in time.

const theme = getComputedStyle(document.documentElement);

/**
 * Chart.js calls the result at each update.
 * @param {string} hue
 * @param {string} [opacity]
 */
function colour(hue, opacity = "") {
  const context = /** @type {CanvasRenderingContext2D} */ (element("canvas", {}).getContext("2d"));
  return () => {
    context.fillStyle = theme.getPropertyValue(`--${hue}`);
    return context.fillStyle + opacity;
  };
}

function setUpCharts() {
  Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false });
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    for (const chart of Object.values(Chart.instances)) chart.update();
  });
}

/** @param {string} title @param {(value: number) => string} label */
function axis(title, label) {
  return {
    title: { display: title !== "", text: title, color: colour("quiet") },
    grid: { color: colour("rule"), drawBorder: false },
    ticks: { color: colour("quiet"), callback: label, maxRotation: 0, maxTicksLimit: 12 },
  };
}

/** With ticks on round times. */
function timeAxis() {
  const hours = [1 / 60, 1 / 12, 1 / 4, 1 / 2, 1, 2, 3, 6, 12, 24, 48, 96, 168];
  /** @param {ChartScale} scale */
  const afterBuildTicks = (scale) => {
    const least = (scale.max - scale.min) / Math.max(scale.width / 90, 3) / 3600;
    const step = Math.round(3600 * (hours.find((h) => h >= least) ?? Math.ceil(least / 168) * 168));
    scale.ticks = [];
    for (let value = Math.ceil(scale.min / step) * step; value <= scale.max; value += step)
      scale.ticks.push({ value });
  };
  const labelled = axis("", (time) => (time % 86400 === 0 ? day(time) : clock(time)));
  return { ...labelled, type: "linear", afterBuildTicks };
}

/** @typedef {{from: number, until: number}} Period */

/**
 * Lets a chart be zoomed by dragging across it, or with buttons.
 * @param {Chart} chart
 * @param {string} buttonsId
 * @param {Period} whole
 * @param {number} shortest The least time that a view may cover.
 * @param {(view: Period) => void} prepare Called before each view is drawn.
 * @returns {(middle: number, length: number) => void} Shows another view.
 */
function makeZoomable(chart, buttonsId, whole, shortest, prepare) {
  const longest = Math.max(whole.until - whole.from, 60);
  const view = { middle: 0, length: longest, from: 0 };
  const moves = [
    { sign: "\u2190", title: "Earlier", shift: -0.5, scale: 1 },
    { sign: "\u2192", title: "Later", shift: 0.5, scale: 1 },
    { sign: "+", title: "Zoom in", shift: 0, scale: 0.5 },
    { sign: "\u2212", title: "Zoom out", shift: 0, scale: 2 },
    { sign: "All", title: "Show all", shift: 0, scale: Infinity },
  ];

  /** @param {number} middle @param {number} wanted */
  const fitted = (middle, wanted) => {
    const length = Math.min(Math.max(wanted, shortest), longest);
    const from = Math.max(Math.min(middle - length / 2, whole.from + longest - length), whole.from);
    return { middle: from + length / 2, length, from };
  };
  /** @param {{shift: number, scale: number}} move */
  const after = ({ shift, scale }) =>
    fitted(view.middle + shift * view.length, view.length * scale);

  /** @param {number} middle @param {number} length */
  const show = (middle, length) => {
    Object.assign(view, fitted(middle, length));
    Object.assign(chart.options.scales.x, { min: view.from, max: view.from + view.length });
    prepare({ from: view.from, until: view.from + view.length });
    chart.update();
    moves.map(after).forEach((next, i) => {
      buttons[i].disabled = Math.abs(next.from - view.from) < 1 && next.length === view.length;
    });
  };

  const buttons = moves.map((move) => {
    const onclick = () => show(after(move).middle, after(move).length);
    return element("button", { title: move.title, ariaLabel: move.title, onclick }, move.sign);
  });
  fill(buttonsId, ...buttons);
  onDragAcross(chart, (from, until) => show((from + until) / 2, until - from));
  return show;
}

/** @param {Chart} chart @param {(from: number, until: number) => void} chosen */
function onDragAcross(chart, chosen) {
  const { canvas } = chart;
  const selection = element("div", { className: "selection", hidden: true });
  canvas.classList.add("zoomable");
  canvas.after(selection);
  let start = 0;
  /** @param {PointerEvent} event */
  const ends = (event) =>
    [Math.min(start, event.offsetX), Math.max(start, event.offsetX)].map((x) =>
      Math.min(Math.max(x, chart.chartArea.left), chart.chartArea.right),
    );

  canvas.addEventListener("pointerdown", (event) => {
    start = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const [left, right] = ends(event);
    selection.hidden = right - left < 8;
    Object.assign(selection.style, { left: `${left}px`, width: `${right - left}px` });
  });
  canvas.addEventListener("pointerup", (event) => {
    const [from, until] = ends(event).map((x) => chart.scales.x.getValueForPixel(x));
    if (!selection.hidden) chosen(from, until);
  });
  canvas.addEventListener("lostpointercapture", () => (selection.hidden = true));
}
