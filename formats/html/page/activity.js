// What the threads' time went to, as far as the log tells.
import { el } from "./dom.js";
import { sumOf } from "./lists.js";
import { report } from "./report.js";
import { WHOLE_RANGE, costsByStep } from "./steps.js";
import { counted, formatTime, formatValue } from "./units.js";
import { legend } from "./widgets.js";

/** @import { Range } from "./steps.js" */
/** @import { Unit } from "./units.js" */

/** @type {[unit: Unit, parts: [metric: string, title: string][]][]} The most telling first. */
const ACTIVITIES = [
  [
    "time",
    [
      ["running-time", "Running"],
      ["compile-time", "Compiling"],
      ["gc-time", "Collecting"],
      ["wait-time", "Waiting"],
    ],
  ],
  [
    "count",
    [
      ["running-samples", "Running"],
      ["gc-samples", "Collecting"],
      ["wait-samples", "Waiting"],
    ],
  ],
  ["bytes", [["alloc-bytes", "Allocating"]]],
];

/** The first of those that the log has. */
export const [activityUnit, activities] = ACTIVITIES.map(([unit, parts]) => {
  const held = parts.filter(([metric]) => report.metrics.includes(metric));
  return /** @type {typeof ACTIVITIES[0]} */ ([unit, held]);
}).find(([, parts]) => parts.length) ?? ["time", []];

/** @param {string} metric */
export const activityClass = (metric) => `is-${metric.split("-")[0]}`;

/**
 * @param {string} metric
 * @param {number} thread Or 0 for all.
 * @param {Range} range
 */
function costOfThreads(metric, thread, { first, end }) {
  return sumOf([...report.scopes.entries()], ([list, scope]) =>
    thread && scope.thread !== thread
      ? 0
      : sumOf([...costsByStep(list, metric).slice(first, end)], Number),
  );
}

/**
 * The activities' colours, each with its sum.
 * @param {number} thread Or 0 for all.
 * @param {Range} range
 */
export function activityLegend(thread, range) {
  /** @type {[string, string][]} */
  const entries = activities.map(([metric, title]) => {
    const sum = costOfThreads(metric, thread, range);
    const text = activityUnit === "count" ? counted(sum, "sample") : formatValue(sum, activityUnit);
    return [activityClass(metric), `${title} ${text}`];
  });
  const added = costOfThreads("profiler-time", thread, range);
  if (added) entries.push(["is-left-out", `Left out: the profiler's ${formatTime(added)}`]);
  return legend(entries);
}

/** All threads' time as one bar, with its legend. */
export function activitySplit() {
  const parts = activities.map(([metric]) => {
    const part = el("i", { class: activityClass(metric) });
    part.style.flexGrow = String(costOfThreads(metric, 0, WHOLE_RANGE));
    return part;
  });
  return [el("span", { class: "split" }, ...parts), activityLegend(0, WHOLE_RANGE)];
}
