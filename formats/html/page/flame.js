// The flame graph: callers above callees, each as wide as its cost.
import { changeView, follow, viewed } from "./address.js";
import { colourClass, colourMeanings } from "./colours.js";
import { el, fill, moveTabStop, onKeys, onWidth } from "./dom.js";
import { linkTo, searchBox } from "./fields.js";
import { layOut, pathKeys } from "./flame_layout.js";
import { findFrames } from "./flame_search.js";
import { maxOf } from "./lists.js";
import { callersView } from "./method_links.js";
import { missing } from "./missing.js";
import { CHOICE_KEYS, choiceFields, chosen, foldingNote, metrics, treeOf } from "./profile.js";
import { labelOf } from "./report.js";
import { matcher } from "./search.js";
import { counted, formatShare, formatValue } from "./units.js";
import { button, keyHints, legend, longName } from "./widgets.js";

/** @import { Box } from "./flame_layout.js" */
/** @import { CallNode } from "./profile.js" */

const NARROWEST_FRAME_PX = 2;
const NARROWEST_LABEL_PX = 28;
const ROW_PX = 23;
const MARK_PX = 4;
const CHARACTER_PX = 7;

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
 * @param {HTMLElement} element
 * @param {Box} box
 */
function placeBox(element, { node, left, width }) {
  element.style.cssText = `left:${left * 100}%;width:${width * 100}%;top:${node.depth * ROW_PX}px`;
  return element;
}

class FlameGraph {
  constructor() {
    this.choice = chosen();
    this.nodes = treeOf(this.choice.scope);
    this.keys = pathKeys([]);
    this.zoomed = this.current = this.nodes[0];
    /** @type {Map<CallNode, HTMLElement>} From the top down, and from left to right. */
    this.frames = new Map();
    /** @type {Box[]} */
    this.unseen = [];
    /** @type {ReturnType<typeof findFrames> | null} */
    this.matches = null;
    this.matchesVisited = 0;
    this.pixels = 0;

    this.graph = el("div", { class: "flame", role: "tree", "aria-label": "Flame graph" });
    this.marks = el("div", { class: "marks", "aria-hidden": true });
    this.details = el("div", { class: "details" });
    this.found = el("output");
    this.folding = el("div");
    this.next = button("", () => this.visitMatch());
    this.reset = button("Reset zoom", () => this.zoom(this.nodes[0]));
    this.graph.addEventListener("mouseleave", () => this.describe(this.current));
    this.bindKeys();
    follow(this.graph, CHOICE_KEYS, () => this.followChoice());
    follow(this.graph, [...CHOICE_KEYS, "zoom"], () => this.draw());
    follow(this.graph, [...CHOICE_KEYS, "search"], () => this.search());
    follow(this.graph, [...CHOICE_KEYS, "search", "zoom"], () => this.highlight());
    onWidth(this.graph, () => {
      this.pixels = this.graph.clientWidth;
      this.draw();
      this.highlight();
    });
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
      Home: () => this.focus(this.nodes[0]),
      Enter: () => this.zoom(this.current),
      " ": () => this.zoom(this.current),
      Escape: () => this.zoom(this.nodes[0], this.current),
      n: () => this.visitMatch(),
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
    changeView({ zoom: node.parent ? this.keyOf(node) : "" });
    this.focus(this.frames.has(focused) ? focused : node);
  }

  /** @param {CallNode} node */
  keyOf(node) {
    if (!this.keys.has(node)) this.keys = pathKeys(this.nodes);
    return this.keys.get(node)?.toString(36) ?? "";
  }

  /**
   * A cost with its share of the whole tree's.
   * @param {number} cost
   */
  costText(cost) {
    const { total, unit } = this.choice.metric;
    return `${formatValue(cost, unit)} (${formatShare(cost && cost / total(this.nodes[0].costs))})`;
  }

  followChoice() {
    this.choice = chosen();
    this.nodes = treeOf(this.choice.scope);
    fill(this.folding, foldingNote(this.choice.scope));
  }

  draw() {
    const [{ metric }, zoom] = [this.choice, viewed("zoom")];
    const zoomed = zoom && this.nodes.find((n) => metric.total(n.costs) && this.keyOf(n) === zoom);
    this.zoomed = zoomed || this.nodes[0];
    const hadFocus = this.graph.contains(document.activeElement);
    const { boxes, unseen } = layOut(this.zoomed, metric, NARROWEST_FRAME_PX / this.pixels);
    this.unseen = unseen;
    this.frames = new Map(boxes.map((box) => [box.node, this.buildFrame(box)]));
    this.graph.replaceChildren(...this.frames.values(), this.marks);
    const levels = 1 + maxOf([...boxes, ...unseen], (box) => box.node.depth);
    this.graph.style.height = `${levels * ROW_PX}px`;
    this.reset.disabled = !this.zoomed.parent;
    const stays = this.frames.has(this.current) && this.current.depth >= this.zoomed.depth;
    this.makeCurrent(stays ? this.current : this.zoomed);
    if (hadFocus) this.focus(this.current);
  }

  /** @param {Box} box */
  buildFrame(box) {
    const { node } = box;
    const label = `${labelOf(node.name)}, ${this.costText(this.choice.metric.total(node.costs))}`;
    const colour = node.parent ? colourClass(node.costs[1]) : "root";
    const frame = el(
      "div",
      { class: colour, role: "treeitem", "aria-level": node.depth + 1, "aria-label": label },
      frameLabel(node, box.width * this.pixels),
    );
    frame.tabIndex = -1;
    frame.classList.toggle("caller", node.depth < this.zoomed.depth);
    frame.addEventListener("focus", () => this.makeCurrent(node));
    return this.pointAt(node, placeBox(frame, box));
  }

  /**
   * @param {CallNode} node
   * @param {HTMLElement} element
   */
  pointAt(node, element) {
    element.addEventListener("click", () => this.zoom(node));
    element.addEventListener("mousemove", () => this.describe(node));
    return element;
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
    const { self, total, totalTitle } = this.choice.metric;
    const figure = (/** @type {string} */ label, /** @type {number} */ cost) =>
      el("span", {}, `${label} `, el("b", {}, this.costText(cost)));
    fill(
      this.details,
      longName(name),
      figure(totalTitle, total(costs)),
      (!!parent || self(costs) > 0) && figure(parent ? "Self" : "Without a stack", self(costs)),
      parent && linkTo(callersView(name), "Callers"),
      labelOf(name) !== name && el("small", {}, name),
    );
  }

  search() {
    const { metric, scope } = this.choice;
    const matches = matcher(viewed("search"));
    this.matches = matches && findFrames(this.nodes, metric, matches);
    this.matchesVisited = 0;
    const count = this.matches?.frames.length;
    const bound = scope.nodes.length < scope.node_count ? "at least " : "";
    const cost = this.costText(this.matches?.cost ?? 0);
    const summary = count ? `${counted(count, "frame")}: ${bound}${cost}` : "No frame matches";
    fill(this.found, matches && summary);
    fill(this.next, "Go to the heaviest");
    this.next.hidden = !count;
  }

  visitMatch() {
    const frames = this.matches?.frames ?? [];
    if (!frames.length) return;
    const at = this.matchesVisited++ % frames.length;
    fill(this.next, `Next (${at + 1} of ${frames.length})`);
    this.zoom(frames[at]);
  }

  /** A match that is too narrow to be seen gets a mark under the last of its callers that is. */
  highlight() {
    const { pixels } = this;
    const lit = new Set(this.matches?.frames);
    this.graph.classList.toggle("searching", !!this.matches);
    for (const [node, frame] of this.frames) frame.classList.toggle("match", lit.has(node));
    /** @type {Map<string, HTMLElement>} */
    const marks = new Map();
    for (const box of this.unseen) {
      const match = this.matches?.heaviestUnder.get(box.node);
      const spot = match && `${box.node.depth} ${Math.floor((box.left * pixels) / MARK_PX / 2)}`;
      if (!spot || marks.has(spot)) continue;
      marks.set(spot, this.pointAt(match, placeBox(el("i"), { ...box, width: MARK_PX / pixels })));
    }
    this.marks.replaceChildren(...marks.values());
  }
}

export function flamePanel() {
  if (!metrics.length) return [missing("stacks")];
  const flame = new FlameGraph();
  const search = searchBox("Search methods", "search", () => flame.visitMatch());
  return [
    el("div", { class: "toolbar" }, ...choiceFields(), search, flame.reset),
    el("div", { class: "toolbar found" }, flame.found, flame.next),
    el("div", { class: "card" }, flame.graph, flame.details),
    legend(colourMeanings()),
    flame.folding,
    keyHints([
      ["← ↑ ↓ →", "move"],
      ["Enter", "or a click zooms in"],
      ["Esc", "zooms out"],
      ["/", "searches"],
      ["n", "goes to the next match"],
    ]),
  ];
}
