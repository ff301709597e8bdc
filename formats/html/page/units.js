// Numbers as people read them, rounded as in the terminal. No locale applies.

/** @typedef {"count" | "bytes" | "time" | "share"} Unit Time is in ns, and a share is of 1. */

/** @param {number} count */
export function formatCount(count) {
  return count.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * Three significant digits, in the first of the units that leaves less than 1000.
 * @param {number} amount
 * @param {string[]} units
 */
function formatScaled(amount, units) {
  let value = amount;
  let step = 0;
  for (; value >= 999.5 && step < units.length - 1; step++) value /= 1000;
  const digits = step === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${value.toFixed(digits)}\u00a0${units[step]}`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  return formatScaled(bytes, ["B", "kB", "MB", "GB", "TB"]);
}

/** @param {number} ns */
export function formatTime(ns) {
  return formatScaled(ns, ["ns", "µs", "ms", "s"]);
}

/** @param {number} share */
export function formatShare(share) {
  return share > 0 && share < 0.0005 ? "<0.1\u00a0%" : `${(share * 100).toFixed(1)}\u00a0%`;
}

/**
 * @param {number} value
 * @param {Unit} unit
 * @param {boolean} [isChange] Shows a plus sign too.
 */
export function formatValue(value, unit, isChange = false) {
  const format = { count: formatCount, bytes: formatBytes, time: formatTime, share: formatShare };
  const sign = value < 0 ? "−" : isChange && value > 0 ? "+" : "";
  return sign + format[unit](Math.abs(value));
}

/**
 * A tick or a step, without zeros at its end.
 * @param {number} value
 * @param {Unit} unit
 */
export function formatRound(value, unit) {
  return value ? formatValue(value, unit).replace(/\.0+(?=\s)|(\.\d)0(?=\s)/, "$1") : "0";
}

/**
 * @param {number} count
 * @param {string} noun Its plural must end in a plain "s".
 */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
