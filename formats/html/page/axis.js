// The time axis above a view. A drag across it, or its two sliders, select a range.
import { activityLegend } from "./activity.js";
import { changeView, follow } from "./address.js";
import { timeTicks } from "./chart.js";
import { el, fill, onKeys, onWidth, svg } from "./dom.js";
import { heapLanes, sampleDistance, threadLanes } from "./lanes.js";
import { clamped } from "./lists.js";
import { chosenThreads } from "./profile.js";
import { report } from "./report.js";
import { RANGE_KEYS, WHOLE_RANGE, chosenRange, isWhole } from "./steps.js";
import { rangeKeys, stepCount, timeInSteps, timeOfEdge } from "./steps.js";
import { formatRound, formatTime } from "./units.js";
import { button } from "./widgets.js";

/** @import { Lane } from "./lanes.js" */
/** @import { Range } from "./steps.js" */

const SHORTEST_DRAG_PX = 4;
const TICK_LABEL_PX = 44;
const STEPS_IN_A_PAGE = Math.ceil(stepCount / 20);
/** On a phone, more would push the view out of the window. */
const MOST_THREAD_LANES = { wide: 20, narrow: 3 };
const narrowWindow = matchMedia("(max-width: 700px)");

const percentOfAxis = (/** @type {number} */ steps) => `${(steps / stepCount) * 100}%`;

/**
 * @param {Lane} lane
 * @param {number} chosenThread
 */
function laneRow({ label, title, marks, thread }, chosenThread) {
  const box = { viewBox: `0 0 ${stepCount} 1`, preserveAspectRatio: "none" };
  const picture = svg("svg", { ...box, role: "img", "aria-label": title }, ...marks);
  const row = el("div", { class: "lane" }, el("span", { title }, label), picture);
  row.classList.toggle("left-out", !!chosenThread && !!thread && thread !== chosenThread);
  return row;
}

function timeRuler() {
  const ruler = el("div", { class: "ruler", "aria-hidden": true });
  onWidth(ruler, () => {
    const end = timeOfEdge(stepCount * Math.max(0, 1 - TICK_LABEL_PX / ruler.clientWidth));
    const labels = timeTicks(timeOfEdge(0), end, ruler.clientWidth);
    const marks = labels.map(([time, text]) => {
      const mark = el("span", {}, text);
      mark.style.left = percentOfAxis(timeInSteps(time));
      return mark;
    });
    fill(ruler, ...marks);
  });
  return ruler;
}

class RangePicker {
  constructor() {
    this.sliders = { first: this.buildSlider("first"), end: this.buildSlider("end") };
    this.selection = el("div", { class: "selection" }, this.sliders.first, this.sliders.end);
    this.element = el("div", { class: "picker" }, this.selection);
  }

  /** @param {keyof Range} edge */
  buildSlider(edge) {
    const label = edge === "first" ? "Start of the range" : "End of the range";
    const slider = el("div", { role: "slider", tabindex: 0, "aria-label": label });
    const move = (/** @type {number} */ by) => () => {
      const range = chosenRange();
      const [least, most] = edge === "first" ? [0, range.end - 1] : [range.first + 1, stepCount];
      changeView(rangeKeys({ ...range, [edge]: clamped(range[edge] + by, least, most) }), true);
    };
    onKeys(slider, {
      ArrowLeft: move(-1),
      ArrowDown: move(-1),
      ArrowRight: move(1),
      ArrowUp: move(1),
      PageDown: move(-STEPS_IN_A_PAGE),
      PageUp: move(STEPS_IN_A_PAGE),
      Home: move(-stepCount),
      End: move(stepCount),
      Escape: () => changeView(rangeKeys(WHOLE_RANGE)),
    });
    return slider;
  }

  /** @param {Range} range */
  show(range) {
    this.selection.style.left = percentOfAxis(range.first);
    this.selection.style.width = percentOfAxis(range.end - range.first);
    for (const edge of /** @type {const} */ (["first", "end"])) {
      this.sliders[edge].ariaValueMax = String(stepCount);
      this.sliders[edge].ariaValueNow = String(range[edge]);
      this.sliders[edge].ariaValueText = `${timeOfEdge(range[edge]) / 1e6} ms`;
    }
  }

  /**
   * The views follow only as the drag ends, so that it is smooth, and one step for Back.
   * @param {HTMLElement} area
   */
  followDrags(area) {
    /** @type {{ x: number, anchor: number, range?: Range } | null} */
    let drag = null;
    const stepAt = (/** @type {number} */ x) => {
      const { left, width } = this.element.getBoundingClientRect();
      return clamped(Math.floor(((x - left) / width) * stepCount), 0, stepCount - 1);
    };
    area.addEventListener("pointerdown", ({ button: pressed, clientX, target, pointerId }) => {
      if (pressed) return;
      const { first, end } = chosenRange();
      const otherEdge = target === this.sliders.first ? end - 1 : first;
      const holdsSlider = Object.values(this.sliders).some((slider) => slider === target);
      const anchor = holdsSlider && !isWhole({ first, end }) ? otherEdge : stepAt(clientX);
      drag = { x: clientX, anchor };
      area.setPointerCapture(pointerId);
    });
    area.addEventListener("pointermove", ({ clientX }) => {
      if (!drag || (!drag.range && Math.abs(clientX - drag.x) < SHORTEST_DRAG_PX)) return;
      const steps = [drag.anchor, stepAt(clientX)];
      drag.range = { first: Math.min(...steps), end: Math.max(...steps) + 1 };
      this.show(drag.range);
    });
    for (const ending of ["pointerup", "pointercancel"]) {
      area.addEventListener(ending, () => {
        if (drag?.range && ending === "pointerup") changeView(rangeKeys(drag.range));
        drag = null;
        this.show(chosenRange());
      });
    }
  }
}

/** @param {Range} range */
function rangeSummary(range) {
  const { step } = report.timeline;
  const distance = sampleDistance() * step;
  const sampling = distance > step ? `, with a sample about every ${formatTime(distance)}` : "";
  const steps = `in steps of ${formatRound(step, "time")}${sampling}`;
  if (isWhole(range)) return [`All the time, ${steps}. Drag across it to select a range.`];
  const { from, to } = rangeKeys(range);
  const length = formatTime(timeOfEdge(range.end) - timeOfEdge(range.first));
  const filters = el("code", {}, `--from ${from} --to ${to}`);
  return [el("b", {}, `${length} selected`), `, ${steps}: `, filters];
}

/** @param {boolean} followsThread Whether the view below it shows the chosen thread alone. */
function timeAxis(followsThread) {
  const chosenThread = () => (followsThread ? chosenThreads().thread : 0);
  const picker = new RangePicker();
  const [lanes, sums, summary] = [el("div"), el("div"), el("p", { "aria-live": "polite" })];
  const plot = el("div", { class: "plot" }, timeRuler(), lanes, picker.element);
  const clear = button("Show all the time", () => {
    picker.sliders.first.focus();
    changeView(rangeKeys(WHOLE_RANGE));
  });
  const footer = el("div", { class: "toolbar" }, summary, clear, sums);
  const axis = el("section", { class: "card axis", "aria-label": "Time axis" }, plot, footer);
  picker.followDrags(plot);
  const drawLanes = () => {
    const most = MOST_THREAD_LANES[narrowWindow.matches ? "narrow" : "wide"];
    const rows = [...threadLanes(chosenThread(), most), ...heapLanes()];
    lanes.style.setProperty("--lanes", String(rows.length));
    fill(lanes, ...rows.map((lane) => laneRow(lane, chosenThread())));
  };
  follow(lanes, ["thread"], drawLanes);
  narrowWindow.addEventListener("change", drawLanes);
  follow(axis, [...RANGE_KEYS, "thread"], () => {
    const range = chosenRange();
    picker.show(range);
    clear.hidden = isWhole(range);
    fill(summary, ...rangeSummary(range));
    fill(sums, activityLegend(chosenThread(), range));
  });
  return axis;
}

/**
 * @param {import("./dom.js").Content[]} view A single card says that there is nothing to show.
 * @param {boolean} followsThread
 */
export function underTimeAxis(view, followsThread) {
  return view.length > 1 ? [timeAxis(followsThread), ...view] : view;
}
