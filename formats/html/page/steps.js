// The log's time in steps: the costs in each, and the range of them that the address selects.
import { viewed } from "./address.js";
import { clamped } from "./lists.js";
import { report } from "./report.js";

/** @typedef {{ first: number, end: number }} Range Of steps. The end is not in it. */

const { timeline } = report;
const NS_IN_MS = 1e6;

export const RANGE_KEYS = ["from", "to"];
export const stepCount = Math.floor((timeline.end - timeline.start) / timeline.step) + 1;
export const WHOLE_RANGE = { first: 0, end: stepCount };
/** The list of the series that are of the allocations' tables. */
export const ALLOCATION_LIST = 255;

/** @param {number} step Or the number of steps, for the end of the last. */
export function timeOfEdge(step) {
  return timeline.start + step * timeline.step;
}

/** @param {number} time */
export function timeInSteps(time) {
  return (time - timeline.start) / timeline.step;
}

/**
 * The least range that holds a stretch of time.
 * @param {number} from
 * @param {number} to
 * @returns {Range}
 */
export function rangeAround(from, to) {
  const first = clamped(Math.floor(timeInSteps(from)), 0, stepCount - 1);
  return { first, end: clamped(Math.ceil(timeInSteps(to)), first + 1, stepCount) };
}

/** @param {Range} range */
export function isWhole({ first, end }) {
  return first === 0 && end === stepCount;
}

/**
 * The address's keys, which are milliseconds as in --from and --to.
 * @param {Range} range
 */
export function rangeKeys(range) {
  const text = (/** @type {number} */ edge) =>
    isWhole(range) ? "" : `${timeOfEdge(edge) / NS_IN_MS}ms`;
  return { from: text(range.first), to: text(range.end) };
}

export function chosenRange() {
  const [from, to] = RANGE_KEYS.map((key) => Math.round(parseFloat(viewed(key)) * NS_IN_MS));
  return rangeAround(from || 0, isNaN(to) ? Infinity : to);
}

/**
 * @param {import("./report.js").Series} series
 * @param {Range} range
 */
export function sumInRange(series, { first, end }) {
  let sum = 0;
  for (let at = 3, step = 0; at < series.length && (step += series[at]) < end; at += 2) {
    if (step >= first) sum += series[at + 1];
  }
  return sum;
}

/** @type {Map<string, Float64Array>} */
const listSums = new Map();

/**
 * What a list of series costs in each step. All zeros if it has none of the metric.
 * @param {number} list
 * @param {string} metric
 */
export function costsByStep(list, metric) {
  for (const series of listSums.size ? [] : timeline.series) {
    const key = `${series[0]} ${timeline.metrics[series[2]]}`;
    const sums = listSums.get(key) ?? new Float64Array(stepCount);
    listSums.set(key, sums);
    for (let at = 3, step = 0; at < series.length; at += 2) {
      sums[(step += series[at])] += series[at + 1];
    }
  }
  return listSums.get(`${list} ${metric}`) ?? new Float64Array(stepCount);
}
