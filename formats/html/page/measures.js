// The call tree's columns of figures.
import { chosen, findMetric } from "./profile.js";

/** @import { Costs } from "./report.js" */

/**
 * @typedef {object} Measure
 * @property {string} title
 * @property {import("./units.js").Unit} type
 * @property {(costs: Costs) => number} of For a share, its numerator.
 * @property {boolean} [isTotal] It includes callees.
 */

/** @returns {Measure[]} The total is first, and self is third. */
export function chosenMeasures() {
  const { key, unit, self, total } = chosen().metric;
  const [calls, wait] = [findMetric("calls"), findMetric("wait-time")];
  /** @type {Measure[]} */
  const measures = [
    { title: "Total", type: unit, of: total, isTotal: true },
    { title: "Total %", type: "share", of: total, isTotal: true },
    { title: "Self", type: unit, of: self },
    { title: "Self %", type: "share", of: self },
  ];
  if (wait && ["time", "running-time"].includes(key)) {
    measures.push({ title: "Waiting", type: unit, of: wait.total, isTotal: true });
  }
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
