// A chart over the log's time, drawn to fit its width.
import { el, onWidth, svg } from "./dom.js";
import { report } from "./report.js";
import { formatRound } from "./units.js";

/** @import { Unit } from "./units.js" */

/**
 * @typedef {object} Scale
 * @property {(time: number) => number} x
 * @property {(value: number) => number} y
 * @property {number} top The y of the plot's upper edge.
 */

const MARGIN = { left: 64, right: 24, top: 28, bottom: 26 };

/**
 * A round distance between ticks that gives at most about that many.
 * @param {number} span
 * @param {number} count
 */
function tickStep(span, count) {
  const rough = Math.max(span / Math.max(count, 1), 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} step
 */
function ticks(from, to, step) {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * @param {number} start
 * @param {number} end
 * @param {number} pixels
 * @returns {[time: number, label: string][]}
 */
export function timeTicks(start, end, pixels) {
  const step = tickStep(end - start, pixels / 80);
  // A short window far into the log needs more than three digits.
  const label = (/** @type {number} */ time) =>
    end / step > 100 ? `${time / 1e6}\u00a0ms` : formatRound(time, "time");
  return ticks(start, end, step).map((time) => [time, label(time)]);
}

/**
 * @param {{ label: string, height: number, most: number, unit: Unit }} chart
 * @param {(scale: Scale) => SVGElement[]} drawMarks
 */
export function timeChart({ label, height, most, unit }, drawMarks) {
  const { start, end } = report.timeline;
  const span = Math.max(end - start, 1);
  const plotHeight = height - MARGIN.top - MARGIN.bottom;
  const valueStep = tickStep(most, plotHeight / 36);
  const highest = Math.max(Math.ceil(most / valueStep), 1) * valueStep;
  const picture = svg("svg", { role: "img", "aria-label": label, width: "100%", height });
  const frame = el("div", { class: "chart" }, picture);

  onWidth(frame, () => {
    const plotWidth = frame.clientWidth - MARGIN.left - MARGIN.right;
    const x = (/** @type {number} */ time) => MARGIN.left + ((time - start) / span) * plotWidth;
    const y = (/** @type {number} */ value) => MARGIN.top + (1 - value / highest) * plotHeight;
    const valueAxis = ticks(0, highest, valueStep).flatMap((value) => [
      svg("line", { class: "grid", x1: x(start), x2: x(start + span), y1: y(value), y2: y(value) }),
      svg("text", { class: "value", x: x(start) - 8, y: y(value) + 4 }, formatRound(value, unit)),
    ]);
    const times = timeTicks(start, end, plotWidth).map(([time, text]) =>
      svg("text", { x: x(time), y: height - 8 }, text),
    );
    picture.replaceChildren(...valueAxis, ...times, ...drawMarks({ x, y, top: y(highest) }));
  });
  return frame;
}
