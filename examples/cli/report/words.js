// Figures as people read them. Times are in UTC, so that every reader sees the same page.

/** @param {number} value @param {number} [decimals] */
function number(value, decimals = 0) {
  return value.toLocaleString("en", { maximumFractionDigits: decimals });
}

/**
 * A sum of money or of CPU-hours.
 * @param {number} value
 */
function amount(value) {
  return value < 100 ? value.toFixed(2) : number(value);
}

/** @param {number | null} share @param {number} [decimals] */
function percent(share, decimals = 1) {
  return share === null ? "n/a" : `${(share * 100).toFixed(decimals)}%`;
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 10) return `${Number(seconds.toPrecision(2))} s`;
  if (seconds < 120) return `${number(seconds)} s`;
  if (seconds < 7200) return `${number(seconds / 60)} min`;
  if (seconds < 360000) return `${number(seconds / 3600, 1)} h`;
  return `${number(seconds / 86400, 1)} d`;
}

/** @param {Intl.DateTimeFormatOptions} parts @returns {(time: number) => string} */
function timeFormat(parts) {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...parts });
  return (time) => format.format(time * 1000);
}

const fullDate = timeFormat({ day: "numeric", month: "short", year: "numeric" });
const day = timeFormat({ day: "numeric", month: "short" });
const clock = timeFormat({ hour: "2-digit", minute: "2-digit" });

/** @param {number} time */
function moment(time) {
  return `${day(time)} ${clock(time)}`;
}

/** @param {string} text */
function capitalised(text) {
  return /^p\d/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} policy @param {string} placement */
function policyName(policy, placement) {
  if (policy !== "ebb") return `${policy} (model)`;
  return placement === "lifetime" ? "ebb, placing jobs" : "ebb";
}

/** @param {Report} report */
function baselineName(report) {
  return report.saving.stand_in ? "Stand-in" : "Your set-up";
}

/** @param {Report} report @returns {[string, Figures][]} */
function namedReplays(report) {
  const { baseline, contender, steered } = report.saving;
  /** @type {[string, Figures][]} */
  const replays = [
    [baselineName(report), baseline],
    [policyName(report.policy, report.placement), contender],
  ];
  if (steered) replays.push([policyName("ebb", "lifetime"), steered]);
  return replays;
}
