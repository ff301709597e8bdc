// The flame graph: callers above callees, each as wide as its cost.
import { changeView, follow, viewed } from "./address.js";
import { colourClass, colourMeanings } from "./colours.js";
import { el, fill, moveTabStop, onKeys, onWidth } from "./dom.js";
import { searchBox } from "./fields.js";
import { maxOf } from "./lists.js";
import { missing } from "./missing.js";
import { CHOICE_KEYS, choiceFields, chosen, foldingNote } from "./profile.js";
import { heaviestChildren, metrics, treeOf } from "./profile.js";
import { labelOf } from "./report.js";
import { counted, formatShare, formatValue } from "./units.js";
import { button, keyHints, legend, longName, matcher } from "./widgets.js";

/** @import { CallNode } from "./profile.js" */
/** @typedef {{ node: CallNode, left: number, width: number }} Box As shares of the graph. */

const NARROWEST_FRAME_PX = 2;
const NARROWEST_LABEL_PX = 28;
const CHARACTER_PX = 6;
const MOST_FRAMES = 6000;

/**
 * The zoomed node, its callers, and those of its callees that can be seen: level by level.
 * @param {CallNode} zoomed
 * @param {number} narrowest
 */
function layOut(zoomed, narrowest) {
  const { total } = chosen().metric;
  /** @type {Box[]} */
  const boxes = [];
  for (let node = /** @type {CallNode | null} */ (zoomed); node; node = node.parent) {
    boxes.unshift({ node, left: 0, width: 1 });
  }
  for (let at = boxes.length - 1; at < boxes.length && boxes.length < MOST_FRAMES; at++) {
    let { left } = boxes[at];
    for (const node of heaviestChildren(boxes[at].node, chosen().metric)) {
      const width = total(node.costs) / total(zoomed.costs);
      if (width < narrowest) break;
      boxes.push({ node, left, width });
      left += width;
    }
  }
  return boxes;
}

/**
 * Where room is short, only what follows the last dot stays.
 * @param {CallNode} node
 * @param {number} pixels
 */
function frameLabel({ name, parent }, pixels) {
  if (pixels < NARROWEST_LABEL_PX) return null;
  if (!parent) return name;
  const label = labelOf(name);
  const fits = (label.length + 2) * CHARACTER_PX <= pixels;
  return fits ? label : label.replace(/^[^(]*\.(?=[^.>]*(?:$|[(<]))/, "");
}

/**
 * A cost with its share of the whole tree's.
 * @param {number} cost
 */
function costText(cost) {
  const whole = chosen().metric.total(chosen().scope.nodes[0]);
  return `${formatValue(cost, chosen().metric.unit)} (${formatShare(whole && cost / whole)})`;
}

/**
 * What the matching frames cost, counting one inside another once.
 * @param {(name: string) => boolean} matches
 */
function matchSummary(matches) {
  const covered = new Set();
  let [frames, cost] = [0, 0];
  for (const node of treeOf(chosen().scope).slice(1)) {
    const total = chosen().metric.total(node.costs);
    const isMatch = total > 0 && matches(node.name);
    if (isMatch) frames++;
    if (isMatch && !covered.has(node.parent)) cost += total;
    if (isMatch || covered.has(node.parent)) covered.add(node);
  }
  const bound = chosen().scope.nodes.length < chosen().scope.node_count ? "at least " : "";
  return frames ? `${counted(frames, "frame")}: ${bound}${costText(cost)}` : "No frame matches";
}

/**
 * Names a node in the address by a hash of its path, which holds for any thread and metric.
 * @param {CallNode} node
 */
function pathKey(node) {
  let hash = 0;
  for (let frame = node; frame.parent; frame = frame.parent) {
    for (const letter of frame.name) hash = Math.imul(hash ^ letter.charCodeAt(0), 16777619);
  }
  return hash ? (hash >>> 0).toString(36) : "";
}

class FlameGraph {
  constructor() {
    this.zoomed = this.current = treeOf(chosen().scope)[0];
    /** @type {Map<CallNode, HTMLElement>} From the top down, and from left to right. */
    this.frames = new Map();
    this.graph = el("div", { class: "flame", role: "tree", "aria-label": "Flame graph" });
    this.details = el("div", { class: "details" });
    this.found = el("output");
    this.folding = el("div");
    this.reset = button("Reset zoom", () => this.zoom(treeOf(chosen().scope)[0]));
    this.graph.addEventListener("mouseleave", () => this.describe(this.current));
    this.bindKeys();
    onWidth(this.graph, () => this.draw());
  }

  bindKeys() {
    const sideways = (/** @type {number} */ by) => () => {
      const level = [...this.frames.keys()].filter((node) => node.depth === this.current.depth);
      this.focus(level[level.indexOf(this.current) + by]);
    };
    onKeys(this.graph, {
      ArrowUp: () => this.focus(this.current.parent),
      ArrowDown: () => this.focus([...this.frames.keys()].find((n) => n.parent === this.current)),
      ArrowLeft: sideways(-1),
      ArrowRight: sideways(1),
      Home: () => this.focus(treeOf(chosen().scope)[0]),
      Enter: () => this.zoom(this.current),
      " ": () => this.zoom(this.current),
      Escape: () => this.zoom(treeOf(chosen().scope)[0], this.current),
    });
  }

  /** @param {CallNode | null | undefined} node */
  focus(node) {
    if (node) this.frames.get(node)?.focus();
  }

  /**
   * @param {CallNode} node
   * @param {CallNode} [focused]
   */
  zoom(node, focused = node) {
    changeView({ zoom: pathKey(node) });
    this.focus(this.frames.has(focused) ? focused : node);
  }

  /** Follows a new metric or thread, and keeps the zoom if there is still something to see. */
  followChoice() {
    const nodes = treeOf(chosen().scope);
    const isZoomed = (/** @type {CallNode} */ node) =>
      chosen().metric.total(node.costs) > 0 && pathKey(node) === viewed("zoom");
    this.zoomed = (viewed("zoom") && nodes.find(isZoomed)) || nodes[0];
    this.draw();
  }

  draw() {
    const pixels = this.graph.clientWidth;
    const hadFocus = this.graph.contains(document.activeElement);
    const boxes = layOut(this.zoomed, NARROWEST_FRAME_PX / pixels);
    this.frames = new Map(boxes.map((box) => [box.node, this.buildFrame(box, pixels)]));
    this.graph.replaceChildren(...this.frames.values());
    this.graph.style.setProperty("--levels", String(1 + maxOf(boxes, (box) => box.node.depth)));
    this.reset.disabled = !this.zoomed.parent;
    fill(this.folding, foldingNote(chosen().scope));
    this.makeCurrent(this.frames.has(this.current) ? this.current : this.zoomed);
    if (hadFocus) this.focus(this.current);
    this.highlight();
  }

  /**
   * @param {Box} box
   * @param {number} pixels
   */
  buildFrame({ node, left, width }, pixels) {
    const label = `${labelOf(node.name)}, ${costText(chosen().metric.total(node.costs))}`;
    const colour = node.parent ? colourClass(node.costs[1]) : "root";
    const frame = el(
      "div",
      { class: colour, role: "treeitem", "aria-level": node.depth + 1, "aria-label": label },
      frameLabel(node, width * pixels),
    );
    frame.tabIndex = -1;
    frame.classList.toggle("caller", node.depth < this.zoomed.depth);
    frame.style.left = `${left * 100}%`;
    frame.style.width = `${width * 100}%`;
    frame.style.setProperty("--level", String(node.depth));
    frame.addEventListener("click", () => this.zoom(node));
    frame.addEventListener("focus", () => this.makeCurrent(node));
    frame.addEventListener("mouseenter", () => this.describe(node));
    return frame;
  }

  /** @param {CallNode} node */
  makeCurrent(node) {
    const frame = this.frames.get(node);
    if (frame) moveTabStop(this.frames.get(this.current), frame);
    this.current = node;
    this.describe(node);
  }

  /** @param {CallNode} node */
  describe({ name, costs, parent }) {
    const { self, total } = chosen().metric;
    const figure = (/** @type {string} */ label, /** @type {number} */ cost) =>
      el("span", {}, `${label} `, el("b", {}, costText(cost)));
    fill(
      this.details,
      longName(name),
      figure("Total", total(costs)),
      (!!parent || self(costs) > 0) && figure(parent ? "Self" : "Without a stack", self(costs)),
    );
  }

  highlight() {
    const matches = matcher(viewed("search"));
    this.graph.classList.toggle("searching", !!matches);
    for (const [node, frame] of this.frames) {
      frame.classList.toggle("match", !!node.parent && !!matches?.(node.name));
    }
    fill(this.found, matches && matchSummary(matches));
  }
}

export function flamePanel() {
  if (!metrics.length) return [missing("stacks")];
  const flame = new FlameGraph();
  follow(flame.graph, [...CHOICE_KEYS, "zoom"], () => flame.followChoice());
  follow(flame.graph, ["search"], () => flame.highlight());
  const search = searchBox("Search methods", "search");
  return [
    el("div", { class: "toolbar" }, ...choiceFields(), search, flame.found, flame.reset),
    el("div", { class: "card" }, flame.details, flame.graph),
    legend(colourMeanings()),
    flame.folding,
    keyHints([
      ["← ↑ ↓ →", "move"],
      ["Enter", "or a click zooms in"],
      ["Esc", "zooms out"],
    ]),
  ];
}
