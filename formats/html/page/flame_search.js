// What a search finds in the flame graph.
import { sumOf } from "./lists.js";

/** @import { CallNode, Metric } from "./profile.js" */

/**
 * @param {CallNode[]} nodes A whole tree.
 * @param {Metric} metric
 * @param {import("./search.js").Matcher} matches
 */
export function findFrames(nodes, metric, matches) {
  const total = (/** @type {CallNode} */ node) => metric.total(node.costs);
  const frames = nodes.filter((node) => node.parent && total(node) > 0 && matches(node.name));
  frames.sort((a, b) => total(b) - total(a));
  /** @type {Map<CallNode, CallNode>} The heaviest match in or under a node. */
  const heaviestUnder = new Map();
  for (const frame of frames) {
    let node = /** @type {CallNode | null} */ (frame);
    for (; node && !heaviestUnder.has(node); node = node.parent) heaviestUnder.set(node, frame);
  }
  /** @type {Set<CallNode | null>} */
  const covered = new Set(frames);
  for (const node of nodes) if (covered.has(node.parent)) covered.add(node);
  const cost = sumOf(frames, (frame) => (covered.has(frame.parent) ? 0 : total(frame)));
  return { frames, heaviestUnder, cost };
}
