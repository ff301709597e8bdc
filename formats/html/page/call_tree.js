// The call tree as a table: top-down from the threads, or bottom-up from each method.
import { follow, viewed } from "./address.js";
import { el, fill } from "./dom.js";
import { searchBox, segmented } from "./fields.js";
import { groupBy, sumOf } from "./lists.js";
import { missing } from "./missing.js";
import { CHOICE_KEYS, choiceFields, chosen, findMetric, foldingNote } from "./profile.js";
import { heaviestChildren, metrics, treeOf } from "./profile.js";
import { nameAt } from "./report.js";
import { TreeTable } from "./tree_table.js";
import { counted } from "./units.js";
import { keyHints, matcher, note } from "./widgets.js";

/** @import { CallNode } from "./profile.js" */
/** @import { Costs } from "./report.js" */
/** @import { Column, Row } from "./tree_table.js" */

/**
 * A column of figures.
 * @typedef {Column & { of: (costs: Costs) => number, isTotal?: boolean }} Measure
 */

const HOT_SHARE = 0.1;
const MOST_OPENED_AT_FIRST = 200;

const isBottomUp = () => viewed("direction") === "up";

/** @returns {Measure[]} The total is first, and self is third. */
function chosenMeasures() {
  const { key, unit, self, total } = chosen().metric;
  const whole = total(chosen().scope.nodes[0]) || 1;
  const [calls, wait] = [findMetric("calls"), findMetric("wait-time")];
  /** @type {Measure[]} */
  const measures = [
    { title: "Total", type: unit, of: total, isTotal: true },
    { title: "Total %", type: "share", of: (c) => total(c) / whole, isTotal: true, isDetail: true },
    { title: "Self", type: unit, of: self },
    { title: "Self %", type: "share", of: (costs) => self(costs) / whole, isDetail: true },
  ];
  if (wait && ["time", "running-time"].includes(key)) {
    measures.push({ title: "Waiting", type: unit, of: wait.total, isTotal: true, isDetail: true });
  }
  if (calls && key !== "calls") {
    measures.push({ title: "Calls", type: "count", of: calls.self, isDetail: true });
  }
  return measures;
}

/**
 * @param {Measure[]} measures
 * @param {(name: string) => boolean} [matches] Keeps the paths through a match, and opens them.
 */
function topDownRows(measures, matches) {
  const { metric } = chosen();
  const nodes = treeOf(chosen().scope);
  const leadsToMatch = new Set();
  for (const node of matches ? [...nodes].reverse() : []) {
    const isMatch = metric.total(node.costs) > 0 && matches?.(node.name);
    if (isMatch || leadsToMatch.has(node)) leadsToMatch.add(node.parent);
  }
  let opened = 0;

  /**
   * @param {CallNode} node
   * @param {boolean} filters No match is above it.
   * @returns {Row}
   */
  function rowOf(node, filters) {
    const isMatch = !!node.parent && matches?.(node.name);
    const total = metric.total(node.costs);
    const isHot = total >= HOT_SHARE * metric.total(nodes[0].costs);
    const hasCallees = total > metric.self(node.costs);
    const isWanted = matches ? leadsToMatch.has(node) && !isMatch && filters : isHot;
    return {
      cells: [node.name, ...measures.map((measure) => measure.of(node.costs))],
      children: hasCallees ? () => rowsBelow(node, filters && !isMatch) : undefined,
      open: hasCallees && isWanted && opened++ < MOST_OPENED_AT_FIRST,
      isMatch,
    };
  }

  /**
   * @param {CallNode} node
   * @param {boolean} filters
   */
  function rowsBelow(node, filters) {
    const children = heaviestChildren(node, metric);
    if (filters) {
      const wanted = children.filter((child) => leadsToMatch.has(child) || matches?.(child.name));
      return wanted.map((child) => rowOf(child, true));
    }
    const rows = children.map((child) => rowOf(child, false));
    const listed = sumOf(children, (child) => metric.total(child.costs));
    const folded = metric.total(node.costs) - metric.self(node.costs) - listed;
    if (folded > 0) {
      const share = folded / metric.total(nodes[0].costs);
      const blanks = measures.slice(2).map(() => null);
      rows.push({ cells: ["[smaller calls, folded]", folded, share, ...blanks], isRest: true });
    }
    return rows;
  }

  return matches && !leadsToMatch.size ? [] : [rowOf(nodes[0], !!matches)];
}

/**
 * A method's cost at one node, and the frame that a walk up from there has reached.
 * @typedef {{ origin: CallNode, reached: CallNode }} Climb
 */

/**
 * @param {Measure[]} measures
 * @param {Climb[]} climbs
 */
function sumClimbs(measures, climbs) {
  return measures.map(({ of, isTotal }) =>
    sumOf(climbs, ({ origin }) => (isTotal && !origin.isOutermost ? 0 : of(origin.costs))),
  );
}

/**
 * Splits climbs by the next caller.
 * @param {Measure[]} measures
 * @param {Climb[]} climbs
 * @returns {Row[]}
 */
function callerRows(measures, climbs) {
  const higher = climbs.flatMap(({ origin, reached }) =>
    reached.parent ? [{ origin, reached: reached.parent }] : [],
  );
  return [...groupBy(higher, (climb) => climb.reached.costs[1]).values()].map((group) => ({
    cells: [group[0].reached.name, ...sumClimbs(measures, group)],
    children: group[0].reached.parent ? () => callerRows(measures, group) : undefined,
  }));
}

/**
 * A method's own figures are from before folding, so its callers may not account for them.
 * @param {Measure[]} measures
 * @param {Costs} method
 * @param {CallNode[]} nodes
 * @returns {Row}
 */
function methodRow(measures, method, nodes) {
  const figures = measures.map((measure) => measure.of(method));
  const children = () => {
    const climbs = nodes.map((node) => ({ origin: node, reached: node }));
    const rows = callerRows(measures, climbs);
    const rest = sumClimbs(measures, climbs).map((sum, at) => Math.max(0, figures[at] - sum));
    if (rest[0] > 0 || rest[2] > 0) {
      rows.push({ cells: ["[callers on folded paths]", ...rest], isRest: true });
    }
    return rows;
  };
  return { cells: [nameAt(method[1]), ...figures], children };
}

/**
 * @param {Measure[]} measures
 * @param {(name: string) => boolean} [matches]
 */
function bottomUpRows(measures, matches) {
  const costs = (/** @type {Costs} */ of) => chosen().metric.total(of) > 0;
  const nodes = treeOf(chosen().scope).filter((node) => costs(node.costs));
  const nodesByName = groupBy(nodes, (node) => node.costs[1]);
  const [root, ...methods] = chosen().scope.methods;
  const rows = methods
    .filter((method) => costs(method) && (!matches || matches(nameAt(method[1]))))
    .map((method) => methodRow(measures, method, nodesByName.get(method[1]) ?? []));
  const stackless = chosen().metric.self(root);
  if (stackless && !matches) {
    const share = stackless / chosen().metric.total(root);
    const rest = measures.slice(4).map(() => null);
    rows.push({ cells: ["[no stack recorded]", stackless, share, stackless, share, ...rest] });
  }
  return rows;
}

function bottomUpNote() {
  const { methods, method_count } = chosen().scope;
  return note(
    "A method opens into its callers, each with the part of the method's cost that it caused. ",
    "Recursion counts once in a total. ",
    methods.length < method_count &&
      `The ${counted(method_count - methods.length, "smallest method")} are not listed.`,
  );
}

function callTable() {
  const measures = chosenMeasures();
  const matches = matcher(viewed("search")) ?? undefined;
  const rows = (isBottomUp() ? bottomUpRows : topDownRows)(measures, matches);
  if (!rows.length) {
    const why = matches ? "No method matches." : "This thread has no cost in this metric.";
    return el("p", { class: "card empty", role: "status" }, why);
  }
  /** @type {Column} */
  const method = { title: "Method", type: "text" };
  return new TreeTable("Call tree", [method, ...measures], rows, isBottomUp() ? 3 : 1).element;
}

export function callTreePanel() {
  if (!metrics.length) return [missing("stacks")];
  const view = el("div");
  follow(view, [...CHOICE_KEYS, "direction", "search"], () =>
    fill(view, callTable(), isBottomUp() && bottomUpNote(), foldingNote(chosen().scope)),
  );
  const direction = segmented("Direction", "direction", [
    ["", "Top-down"],
    ["up", "Bottom-up"],
  ]);
  const search = searchBox("Search methods", "search");
  return [
    el("div", { class: "toolbar" }, ...choiceFields(), direction, search),
    view,
    keyHints([
      ["↑ ↓", "move"],
      ["→", "opens"],
      ["←", "closes"],
      ["Enter", "or a click on a heading sorts"],
    ]),
  ];
}
