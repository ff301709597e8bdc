// The call tree's columns of figures.
import { chosen, findMetric } from "./profile.js";

/** @import { Costs } from "./report.js" */

/**
 * @typedef {object} Measure
 * @property {string} title
 * @property {string} [sortName]
 * @property {import("./units.js").Unit} type
 * @property {(costs: Costs) => number} of For a share, its numerator.
 * @property {boolean} [isTotal] It includes callees.
 */

/** @type {Record<string, string>} */
const WAITING_OF_METRIC = {
  time: "wait-time",
  "running-time": "wait-time",
  samples: "wait-samples",
  "running-samples": "wait-samples",
};

/** @returns {Measure[]} The total is first, and self is third. */
export function chosenMeasures() {
  const { key, unit, self, total, totalTitle } = chosen().metric;
  const [calls, wait] = [findMetric("calls"), findMetric(WAITING_OF_METRIC[key])];
  /** @type {Measure[]} */
  const measures = [
    { title: totalTitle, sortName: "Total", type: unit, of: total, isTotal: true },
    { title: "Total %", type: "share", of: total, isTotal: true },
    { title: "Self", type: unit, of: self },
    { title: "Self %", type: "share", of: self },
  ];
  if (wait) measures.push({ title: "Waiting", type: unit, of: wait.total, isTotal: true });
  if (calls && key !== "calls") measures.push({ title: "Calls", type: "count", of: calls.self });
  return measures;
}

/**
 * @param {Measure[]} measures
 * @param {number[]} figures For the first measures, or for all.
 * @param {(column: number) => number} wholeOf What a share is of.
 */
export function measureCells(measures, figures, wholeOf) {
  return measures.map(({ type }, at) => {
    if (at >= figures.length) return null;
    return type !== "share" ? figures[at] : wholeOf(at) ? figures[at] / wholeOf(at) : null;
  });
}
