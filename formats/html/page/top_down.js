// The call tree's rows from callers to callees.
import { groupBy, sumOf } from "./lists.js";
import { measureCells } from "./measures.js";
import { callersView } from "./method_links.js";
import { chosen, heaviestChildren, treeOf } from "./profile.js";
import { nameAt } from "./report.js";

/** @import { Measure } from "./measures.js" */
/** @import { CallNode } from "./profile.js" */
/** @import { Costs } from "./report.js" */
/** @import { Row } from "./tree_table.js" */

const HOT_SHARE = 0.1;
const MOST_OPENED_AT_FIRST = 200;
const CALLEES_OF_HOT_ROW = 4;
const MANY_NODES = 2000;

/**
 * @param {Measure[]} measures
 * @param {Costs[] | null} methods To start from these, each with all its call paths merged.
 * @returns {Row[]}
 */
export function topDownRows(measures, methods) {
  const { metric, scope } = chosen();
  const nodes = treeOf(scope);
  const whole = metric.total(nodes[0].costs);
  let opened = 0;

  /**
   * @param {string} name
   * @param {CallNode[]} merged
   * @param {number[]} figures
   * @returns {Row}
   */
  function rowOf(name, merged, figures) {
    const inCallees = figures[0] - sumOf(merged, (node) => metric.self(node.costs));
    const isHot = !methods && figures[0] >= HOT_SHARE * whole;
    const hasCallees = inCallees > 0 && figures[0] > figures[2];
    const open = hasCallees && isHot && opened++ < MOST_OPENED_AT_FIRST;
    return {
      cells: [name, ...measureCells(measures, figures, () => whole)],
      children: hasCallees ? () => calleeRows(merged, inCallees) : undefined,
      open,
      // In a large tree, small callees would bury the hot path.
      limit: open && nodes.length > MANY_NODES ? CALLEES_OF_HOT_ROW : undefined,
      link: merged[0] === nodes[0] ? undefined : ["callers", callersView(name)],
    };
  }

  /** @param {CallNode[]} merged */
  function mergedRow(merged) {
    const figures = measures.map(({ of }) => sumOf(merged, (node) => of(node.costs)));
    return rowOf(merged[0].name, merged, figures);
  }

  /**
   * @param {CallNode[]} callers
   * @param {number} cost Of all their callees.
   */
  function calleeRows(callers, cost) {
    const callees = callers.flatMap((node) => heaviestChildren(node, metric));
    const rows = [...groupBy(callees, (node) => node.costs[1]).values()].map(mergedRow);
    const folded = cost - sumOf(callees, (node) => metric.total(node.costs));
    if (folded > 0) {
      const cells = measureCells(measures, [folded, folded], () => whole);
      rows.push({ cells: ["[smaller calls, folded]", ...cells], isRest: true });
    }
    return rows;
  }

  if (!methods) return whole ? [mergedRow([nodes[0]])] : [];
  const outermost = groupBy(nodes.filter((node) => node.isOutermost), (node) => node.costs[1]);
  return methods.map((costs) =>
    rowOf(nameAt(costs[1]), outermost.get(costs[1]) ?? [], measures.map(({ of }) => of(costs))),
  );
}
