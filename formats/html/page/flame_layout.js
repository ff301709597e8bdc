// Where the flame graph's frames go, and how the address names one.
import { heaviestChildren } from "./profile.js";

/** @import { CallNode, Metric } from "./profile.js" */

/**
 * @typedef {object} Box
 * @property {CallNode} node
 * @property {number} left As a share of the graph, like the width.
 * @property {number} width
 */

const MOST_FRAMES = 6000;

/**
 * The zoomed node, its callers and its callees, level by level. Of the callees that cannot be
 * seen, only the topmost are listed.
 * @param {CallNode} zoomed
 * @param {Metric} metric
 * @param {number} narrowest
 */
export function layOut(zoomed, metric, narrowest) {
  /** @type {Box[][]} */
  const [boxes, unseen] = [[], []];
  for (let node = /** @type {CallNode | null} */ (zoomed); node; node = node.parent) {
    boxes.unshift({ node, left: 0, width: 1 });
  }
  for (let at = boxes.length - 1; at < boxes.length; at++) {
    let { left } = boxes[at];
    for (const node of heaviestChildren(boxes[at].node, metric)) {
      const width = metric.total(node.costs) / metric.total(zoomed.costs);
      const isSeen = width >= narrowest && boxes.length < MOST_FRAMES;
      (isSeen ? boxes : unseen).push({ node, left, width });
      left += width;
    }
  }
  return { boxes, unseen };
}

/** @type {Map<string, number>} */
const nameHashes = new Map();

/**
 * @param {number} hash
 * @param {number} value
 */
const mixHash = (hash, value) => Math.imul(hash ^ (hash >>> 15) ^ value, 16777619);

/** @param {string} name */
function hashOfName(name) {
  const hash = nameHashes.get(name) ?? [...name].reduce((h, c) => mixHash(h, c.charCodeAt(0)), 1);
  nameHashes.set(name, hash);
  return hash;
}

/**
 * A hash of the names on each node's path, so that it holds for any thread, metric and range.
 * @param {CallNode[]} nodes A whole tree.
 */
export function pathKeys(nodes) {
  /** @type {Map<CallNode | null, number>} */
  const keys = new Map();
  for (const node of nodes) {
    const above = keys.get(node.parent) ?? 0;
    keys.set(node, node.parent ? mixHash(above, hashOfName(node.name)) >>> 0 : 0);
  }
  return keys;
}
