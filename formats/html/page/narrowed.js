// The call tree and the allocations, narrowed to a range of time or to the program's own code.
// Both are sums of the library's costs by step.
import { viewed } from "./address.js";
import { segmented } from "./fields.js";
import { groupBy, sumOf } from "./lists.js";
import { report, selfColumn } from "./report.js";
import { ALLOCATION_LIST, RANGE_KEYS, WHOLE_RANGE } from "./steps.js";
import { chosenRange, isWhole, sumInRange } from "./steps.js";

/** @import { Allocations, Costs, Scope, Threads } from "./report.js" */
/** @import { Range } from "./steps.js" */

/** The keys of the address that narrow a view. */
export const NARROWING_KEYS = [...RANGE_KEYS, "own"];

const [IN_NODE, IN_FOLDED_FRAMEWORK, PLACES] = [0, 1, 3];
const ROW_BITS = 12;
const PARTS_OF_TIME = ["running-time", "wait-time", "gc-time", "compile-time"];

export const ownMethods = new Set(report.own_methods);
const isOwnOnly = () => viewed("own") === "yes";
const NO_COSTS = [0, 0, ...report.metrics.flatMap(() => [0, 0])];
const CALLS = selfColumn("calls");

export const isNarrowed = () => isOwnOnly() || !isWhole(chosenRange());

export function ownCodeSwitch() {
  return segmented("Code", "own", [
    ["", "All code"],
    ["yes", "Own code"],
  ]);
}

/**
 * @param {number} parent
 * @param {number} name
 * @returns {Costs}
 */
function costless(parent, name) {
  const costs = NO_COSTS.slice();
  costs[0] = parent;
  costs[1] = name;
  return costs;
}

/**
 * Makes the nodes that are shown as they are asked for. A hidden frame is shown as its caller is.
 * @param {boolean} ownOnly
 */
function shownNodes(ownOnly) {
  const all = report.paths;
  const nodes = [costless(0, 0)];
  const reentered = [0];
  const shownAs = new Int32Array(all.length).fill(-1, 1);
  /** @type {Map<number, number>} */
  const children = new Map();
  /** @type {(row: number) => number} */
  const nodeOf = (row) => {
    if (shownAs[row] >= 0) return shownAs[row];
    const [parent, name] = [nodeOf(all[row][0]), all[row][1]];
    if (ownOnly) {
      const key = parent * report.names.length + name;
      const known = ownMethods.has(name) ? children.get(key) : parent;
      if (known !== undefined) return (shownAs[row] = known);
      children.set(key, nodes.length);
    }
    reentered.push(all[row][2]);
    return (shownAs[row] = nodes.push(costless(parent, name)) - 1);
  };
  return { nodes, reentered, nodeOf };
}

/**
 * @param {number} list A scope's index; 0 for all.
 * @param {Range} range
 * @param {boolean} ownOnly
 */
function sumNodes(list, range, ownOnly) {
  const all = report.paths;
  const shows = (/** @type {number} */ name) => !ownOnly || ownMethods.has(name);
  const { nodes, reentered, nodeOf } = shownNodes(ownOnly);
  const firstStep = { first: range.first, end: range.first + 1 };
  const kinds = report.timeline.metrics.map((key) => ({
    key,
    steps: key.startsWith("live-") ? WHOLE_RANGE : key.startsWith("open-") ? firstStep : range,
    columns: [key, PARTS_OF_TIME.includes(key) ? "time" : ""].map(selfColumn).filter(Boolean),
  }));
  for (const series of report.timeline.series) {
    if (list ? series[0] !== list : series[0] === ALLOCATION_LIST) continue;
    const { key, steps, columns } = kinds[series[2]];
    const cost = sumInRange(series, steps);
    if (!cost) continue;
    const row = Math.floor(series[1] / PLACES);
    const place = series[1] % PLACES;
    const isSelf = place === IN_NODE || (ownOnly && place === IN_FOLDED_FRAMEWORK);
    const node = nodes[nodeOf(row)];
    if (key === "open-calls") {
      // As with --from, a call counts if it began before the range and reaches into it.
      for (let open = node; open !== nodes[0]; open = nodes[open[0]]) {
        open[CALLS] += cost;
        open[CALLS + 1] += cost;
      }
    } else if (key === "open-folded-calls") {
      if (!isSelf) node[CALLS + 1] += cost;
    } else if (ownOnly && isSelf && node === nodes[0]) {
      continue;
    } else if (key !== "calls" || !isSelf || (place === IN_NODE && shows(all[row][1]))) {
      for (const column of columns) {
        node[column] += isSelf ? cost : 0;
        node[column + 1] += cost;
      }
    }
  }
  for (let at = nodes.length - 1; at > 0; at--) {
    const [node, parent] = [nodes[at], nodes[nodes[at][0]]];
    for (let total = 3; total < node.length; total += 2) parent[total] += node[total];
  }
  return { nodes, reentered };
}

/**
 * Recursion counts once in a total.
 * @param {Pick<Scope, "nodes" | "reentered">} tree
 */
function sumMethods({ nodes, reentered }) {
  const methods = new Map([[0, nodes[0]]]);
  for (let index = 1; index < nodes.length; index++) {
    const node = nodes[index];
    let method = methods.get(node[1]);
    if (!method) methods.set(node[1], (method = costless(0, node[1])));
    for (let at = 2; at < node.length; at += 1 + reentered[index]) method[at] += node[at];
  }
  return [...methods.values()];
}

/**
 * Works a thing out again only if it is asked of another subject, or the address narrows otherwise.
 * @template Subject, Result
 * @param {(subject: Subject) => Result} narrow
 */
function remembering(narrow) {
  /** @type {{ subject: Subject, keys: string, result: Result } | undefined} */
  let latest;
  return (/** @type {Subject} */ subject) => {
    const keys = NARROWING_KEYS.map(viewed).join(" ");
    if (!latest || latest.subject !== subject || latest.keys !== keys) {
      latest = { subject, keys, result: narrow(subject) };
    }
    return latest.result;
  };
}

/**
 * @param {Threads} whole
 * @returns {Scope}
 */
function scopeOf(whole) {
  const tree = sumNodes(report.scopes.indexOf(whole), chosenRange(), isOwnOnly());
  const node_count = tree.nodes.length + report.path_count - report.paths.length;
  if (!isNarrowed()) return { ...whole, ...tree, node_count };
  const methods = sumMethods(tree);
  return { ...whole, ...tree, node_count, methods, method_count: methods.length };
}

/**
 * @param {Allocations} whole
 * @returns {Allocations}
 */
function allocationsOf(whole) {
  if (!isNarrowed()) return whole;
  const [range, ownOnly] = [chosenRange(), isOwnOnly()];
  const none = { bytes: 0, objects: 0 };
  const sum = { ...none };
  const types = whole.types.map((entry) => ({ ...entry, ...none }));
  const stacks = whole.stacks.map((entry) => ({ ...entry, ...none }));
  for (const series of report.timeline.series) {
    const [list, slot, metric] = series;
    if (list !== ALLOCATION_LIST || (ownOnly && slot % 2 === 0)) continue;
    const figure = report.timeline.metrics[metric] === "alloc-bytes" ? "bytes" : "objects";
    const [stack, type] = [slot >> (ROW_BITS + 1), (slot >> 1) % (1 << ROW_BITS)];
    const cost = sumInRange(series, range);
    for (const entry of [sum, types[type - 1], stacks[stack - 1]]) if (entry) entry[figure] += cost;
  }
  const made = (/** @type {{ objects: number }} */ entry) => entry.objects > 0;
  const listed = ownOnly ? withOwnFrames(stacks.filter(made)) : stacks.filter(made);
  const found = types.filter(made);
  return { ...whole, ...sum, types: found, type_count: found.length, stacks: listed };
}

/** @param {Allocations["stacks"]} stacks */
function withOwnFrames(stacks) {
  const hidden = stacks.map((stack) => {
    const frames = stack.frames.filter((name) => ownMethods.has(name));
    return { ...stack, frames, depth: stack.depth - stack.frames.length + frames.length };
  });
  const alike = groupBy(hidden, ({ type, depth, frames }) => [type, depth, ...frames].join());
  return [...alike.values()].map((group) => ({
    ...group[0],
    bytes: sumOf(group, (stack) => stack.bytes),
    objects: sumOf(group, (stack) => stack.objects),
  }));
}

export const narrowedScope = remembering(scopeOf);
export const narrowedAllocations = remembering(allocationsOf);
