// The call tree's rows from each method to its callers.
import { groupBy, sumOf } from "./lists.js";
import { measureCells } from "./measures.js";
import { chosen, treeOf } from "./profile.js";
import { nameAt } from "./report.js";

/** @import { Measure } from "./measures.js" */
/** @import { CallNode } from "./profile.js" */
/** @import { Costs } from "./report.js" */
/** @import { Row } from "./tree_table.js" */

/**
 * A method's cost at one node, and the frame that a walk up from there has reached.
 * @typedef {{ origin: CallNode, reached: CallNode }} Climb
 */

/**
 * A total leaves out a call that is inside another of these.
 * @param {Measure[]} measures
 * @param {Climb[]} climbs
 */
function sumClimbs(measures, climbs) {
  const origins = climbs.map((climb) => climb.origin);
  const among = new Set(origins);
  const outer = origins.filter((origin) => {
    let caller = origin.isOutermost ? null : origin.parent;
    while (caller && !among.has(caller)) caller = caller.parent;
    return !caller;
  });
  return measures.map(({ of, isTotal }) => sumOf(isTotal ? outer : origins, (n) => of(n.costs)));
}

/**
 * Splits climbs by the next caller.
 * @param {Measure[]} measures
 * @param {Climb[]} climbs
 * @param {(column: number) => number} ofMethod
 * @returns {Row[]}
 */
function callerRows(measures, climbs, ofMethod) {
  const higher = climbs.flatMap(({ origin, reached }) =>
    reached.parent ? [{ origin, reached: reached.parent }] : [],
  );
  return [...groupBy(higher, (climb) => climb.reached.costs[1]).values()].map((group) => ({
    cells: [group[0].reached.name, ...measureCells(measures, sumClimbs(measures, group), ofMethod)],
    children: group[0].reached.parent ? () => callerRows(measures, group, ofMethod) : undefined,
    tag: "from",
    isPart: true,
  }));
}

/**
 * A method's own figures are from before folding, so its callers may not account for them.
 * @param {Measure[]} measures
 * @param {number[]} figures The method's.
 * @param {CallNode[]} nodes
 */
function rowsUnderMethod(measures, figures, nodes) {
  const ofMethod = (/** @type {number} */ column) => figures[column];
  const climbs = nodes.map((node) => ({ origin: node, reached: node }));
  const rows = callerRows(measures, climbs, ofMethod);
  const rest = sumClimbs(measures, climbs).map((sum, at) => Math.max(0, figures[at] - sum));
  if (rest[0] > 0 || rest[2] > 0) {
    const cells = ["[callers on folded paths]", ...measureCells(measures, rest, ofMethod)];
    rows.push({ cells, isRest: true, isPart: true });
  }
  return rows;
}

/**
 * @param {Measure[]} measures
 * @param {Costs[] | null} methods To list only these.
 */
export function bottomUpRows(measures, methods) {
  const { metric, scope } = chosen();
  const [root, ...all] = scope.methods;
  const ofAll = () => metric.total(root);
  const nodesOf = (/** @type {number} */ name) => treeOf(scope).filter((n) => n.costs[1] === name);
  /** @type {Row[]} */
  const rows = (methods ?? all.filter(metric.total)).map((costs) => {
    const figures = measures.map(({ of }) => of(costs));
    return {
      cells: [nameAt(costs[1]), ...measureCells(measures, figures, ofAll)],
      children: () => rowsUnderMethod(measures, figures, nodesOf(costs[1])),
    };
  });
  if (metric.self(root) && !methods) {
    const cells = measureCells(measures, Array(4).fill(metric.self(root)), ofAll);
    rows.push({ cells: ["[no stack recorded]", ...cells] });
  }
  return rows;
}
