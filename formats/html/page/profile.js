// The call trees, the metrics that weigh them, and the reader's choice among both.
import { viewed } from "./address.js";
import { dropDown } from "./fields.js";
import { sumOf } from "./lists.js";
import { NARROWING_KEYS, isNarrowed, narrowedScope, ownCodeSwitch } from "./narrowed.js";
import { nameAt, report, selfColumn } from "./report.js";
import { chosenRange, isWhole } from "./steps.js";
import { counted, formatCount, formatShare } from "./units.js";
import { note } from "./widgets.js";

/** @import { Costs, Scope, Threads } from "./report.js" */
/** @import { Unit } from "./units.js" */

/**
 * @typedef {object} Metric
 * @property {string} key
 * @property {string} title
 * @property {string} totalTitle
 * @property {Unit} unit
 * @property {(costs: Costs) => number} self
 * @property {(costs: Costs) => number} total
 */

/**
 * @typedef {object} CallNode
 * @property {Costs} costs
 * @property {string} name
 * @property {number} depth
 * @property {CallNode | null} parent
 * @property {CallNode[]} children
 * @property {boolean} isOutermost No caller of it is the same method.
 */

function listMetrics() {
  /** @type {Metric[]} */
  const list = report.known_metrics
    .filter(([key]) => report.metrics.includes(key))
    .map(([key, name, unit]) => {
      const isAtShutdown = key.startsWith("live-") && report.shots[0]?.at_shutdown;
      const title = isAtShutdown ? `${name} at shutdown` : name;
      const at = selfColumn(key);
      // The analyses' "Total" is all of a call's time.
      const totalTitle = key === "running-time" ? "Total running" : "Total";
      return { key, title, totalTitle, unit, self: (c) => c[at], total: (c) => c[at + 1] };
    });
  // Heap shots without allocations give live bytes, but no stack to put them on.
  const [root] = report.scopes[0].methods;
  return list.filter(({ self, total }) => total(root) > self(root));
}

export const metrics = listMetrics();

/** @param {string} key */
export function findMetric(key) {
  return metrics.find((metric) => metric.key === key);
}

/** The keys of the address that decide the choice. */
export const CHOICE_KEYS = ["metric", "thread", ...NARROWING_KEYS];
/** For a link from a figure of the whole report, which the reader's choice would change. */
export const NOTHING_CHOSEN = Object.fromEntries([...CHOICE_KEYS, "zoom"].map((key) => [key, ""]));

export function chosenThreads() {
  const { scopes } = report;
  return scopes.find(({ thread }) => String(thread) === viewed("thread")) ?? scopes[0];
}

/**
 * What the flame graph and the call tree both show.
 * @returns {{ metric: Metric, scope: Scope }}
 */
export function chosen() {
  const metric = findMetric(viewed("metric")) ?? metrics[0];
  return { metric, scope: narrowedScope(chosenThreads()) };
}

/** @param {Threads} threads */
export function scopeTitle({ thread, name }) {
  if (!thread) return "All threads";
  return nameAt(name) ? `Thread ${thread}: ${nameAt(name)}` : `Thread ${thread}`;
}

export function choiceFields() {
  return [
    dropDown("Metric", "metric", metrics.map(({ key, title }) => [key, title])),
    dropDown("Thread", "thread", report.scopes.map((s) => [String(s.thread || ""), scopeTitle(s)])),
    ownCodeSwitch(),
  ];
}

/**
 * @param {Scope} scope
 * @returns {CallNode[]} The root is first, and a parent precedes its children.
 */
function buildTree(scope) {
  /** @type {CallNode[]} */
  const nodes = [];
  for (const costs of scope.nodes) {
    const parent = nodes.length ? nodes[costs[0]] : null;
    const name = parent ? nameAt(costs[1]) : scopeTitle(scope);
    const isOutermost = !scope.reentered[nodes.length];
    const depth = parent ? parent.depth + 1 : 0;
    const node = { costs, name, depth, parent, children: [], isOutermost };
    parent?.children.push(node);
    nodes.push(node);
  }
  return nodes;
}

/** @type {WeakMap<Scope, CallNode[]>} */
const builtTrees = new WeakMap();

/** @param {Scope} scope */
export function treeOf(scope) {
  const nodes = builtTrees.get(scope) ?? buildTree(scope);
  builtTrees.set(scope, nodes);
  return nodes;
}

/**
 * The children that cost anything, heaviest first.
 * @param {CallNode} node
 * @param {Metric} metric
 */
export function heaviestChildren(node, { total }) {
  const children = node.children.filter((child) => total(child.costs) > 0);
  return children.sort((a, b) => total(b.costs) - total(a.costs));
}

/**
 * Says what was left out of the chosen tree, if anything.
 * @param {Scope} scope
 */
export function foldingNote({ nodes }) {
  const listed = report.scopes.length - 1;
  const { key, self, total } = chosen().metric;
  const folded = total(nodes[0]) - sumOf(nodes, self);
  const sentences = [
    key.startsWith("live-") &&
      !isWhole(chosenRange()) &&
      "What is live is known from one heap shot, so the range does not apply to it.",
    folded > 0 &&
      `To keep this file small, ${formatCount(report.path_count - report.paths.length)} of ` +
        `${counted(report.path_count, "call path")}, the smallest and deepest, are folded into ` +
        `their callers. They have ${formatShare(folded / total(nodes[0]))} of this cost` +
        (isNarrowed() ? ", which their methods lack bottom-up." : ". Every total is still exact."),
    listed > 0 &&
      listed < report.thread_count &&
      `The ${listed} busiest of ${counted(report.thread_count, "thread")} can be chosen; ` +
        "“All threads” includes the others.",
    report.names_shortened && "The longest names are shortened.",
  ].filter(Boolean);
  return sentences.length > 0 && note(sentences.join(" "));
}
