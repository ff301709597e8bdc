// The heap over time, with its collections, their pauses and the heap shots.
import { timeChart } from "./chart.js";
import { el, svg } from "./dom.js";
import { maxOf, sumOf } from "./lists.js";
import { missing } from "./missing.js";
import { report } from "./report.js";
import { TreeTable } from "./tree_table.js";
import { counted, formatBytes, formatCount, formatTime, formatValue } from "./units.js";
import { figureRow, legend, note, section } from "./widgets.js";

/** @import { Scale } from "./chart.js" */
/** @import { Pauses } from "./report.js" */
/** @import { Column } from "./tree_table.js" */

/** A log without allocations does not tell how large the heap is between shots. */
const knowsHeapSize = report.summary.allocations > 0 && report.pauses.length > 0;
const DWARFING_FACTOR = 10;
const NEAREST_SHOT_LABELS_PX = 26;

export function pauseTotals() {
  const { pauses } = report;
  const longest = maxOf(pauses, (run) => run.longest);
  const beforeLast = maxOf(pauses.slice(0, -1), (run) => run.longest);
  return {
    longest,
    // Mono's collection at exit can take a second, and would dwarf the program's own.
    usualLongest: beforeLast && longest > DWARFING_FACTOR * beforeLast ? beforeLast : longest,
    count: sumOf(pauses, (run) => run.count),
    duration: sumOf(pauses, (run) => run.duration),
    minor: sumOf(pauses, (run) => run.minor),
    major: sumOf(pauses, (run) => run.major),
  };
}

/** @param {Pauses} run */
function pauseKind({ count, minor, major, exact }) {
  if (count > 1) return `${counted(count, "pause")}: ${minor} minor, ${major} major`;
  if (exact) return "Major collection with a heap shot";
  return major ? "Major collection" : minor ? "Minor collection" : "No collection ended";
}

/** @param {Scale} scale */
function sizeCurve({ x, y }) {
  const { pauses } = report;
  const points = pauses.flatMap(({ time, duration, before, after }) => [
    [x(time), y(before)],
    [x(time + duration), y(after)],
  ]);
  const area = [[points[0][0], y(0)], ...points, [points[points.length - 1][0], y(0)]];
  return [
    svg("polygon", { class: "area", points: area.join(" ") }),
    svg("polyline", { class: "curve", points: points.join(" ") }),
  ];
}

/** @param {Scale} scale */
function shotMarks({ x, y, top }) {
  let labelledAt = -Infinity;
  return report.shots.map(({ number, time, bytes, objects }) => {
    const hasRoom = x(time) - labelledAt >= NEAREST_SHOT_LABELS_PX;
    if (hasRoom) labelledAt = x(time);
    return svg(
      "g",
      { class: "shot" },
      svg("title", {}, `Heap shot ${number}: ${formatBytes(bytes)}, ${counted(objects, "object")}`),
      svg("line", { x1: x(time), x2: x(time), y1: y(0), y2: top - 6 }),
      svg("circle", { cx: x(time), cy: y(bytes), r: 4 }),
      hasRoom && svg("text", { x: x(time), y: top - 10 }, String(number)),
    );
  });
}

function sizeChart() {
  const { pauses, shots } = report;
  const most = Math.max(
    knowsHeapSize ? maxOf(pauses, (run) => Math.max(run.before, run.after)) : 0,
    maxOf(shots, (shot) => shot.bytes),
  );
  const withAllocations = ["Record with ", el("code", {}, "alloc"), " to see the heap's size."];
  if (!most) return note(...withAllocations);
  const label = `The heap's size over time, up to ${formatBytes(most)}. Tables follow.`;
  const chart = timeChart({ label, height: 260, most, unit: "bytes" }, (scale) => [
    ...(knowsHeapSize ? sizeCurve(scale) : []),
    ...shotMarks(scale),
  ]);
  /** @type {[string, string][]} */
  const marks = [];
  if (knowsHeapSize) marks.push(["curve", "Objects, before and after each pause"]);
  if (shots.length) marks.push(["shot", "Heap shot"]);
  return el(
    "div",
    {},
    el("div", { class: "card" }, chart),
    legend(marks),
    knowsHeapSize
      ? note(
          "Sizes are upper bounds except at a heap shot: without one, the log does not say when ",
          "an old object dies. ",
          shots.length > 0 && "A shot counts whole slots, so it can lie above the line.",
        )
      : note("Only heap shots tell the size here. ", ...withAllocations),
  );
}

/**
 * A bar that is too tall for the chart is cut off, and labelled.
 * @param {Pauses} run
 * @param {Scale} scale
 */
function pauseBar(run, { x, y, top }) {
  const isCut = y(run.longest) < top;
  const height = Math.max(y(0) - (isCut ? top - 6 : y(run.longest)), 1);
  const length = formatTime(run.longest);
  return svg(
    "g",
    { class: run.major ? "major" : "minor" },
    svg("title", {}, `${pauseKind(run)} at ${formatValue(run.time, "time")}: ${length}`),
    svg("rect", { x: x(run.time) - 1.5, y: y(0) - height, width: 3, height }),
    isCut && svg("text", { x: x(run.time), y: top - 10 }, `↑ ${length}`),
  );
}

function pauseChart() {
  const { longest, usualLongest: most } = pauseTotals();
  const label = `Pauses over time, up to ${formatTime(longest)}. A table follows.`;
  const bars = (/** @type {Scale} */ scale) => report.pauses.map((run) => pauseBar(run, scale));
  return el("div", { class: "card" }, timeChart({ label, height: 180, most, unit: "time" }, bars));
}

function pauseTable() {
  const isMerged = report.pauses.some((run) => run.count > 1);
  /** @type {Column[]} */
  const columns = [
    { title: "Pause", type: "text" },
    { title: "At", type: "time" },
    { title: isMerged ? "Longest" : "Length", type: "time" },
    { title: "Heap before", type: "bytes", isDetail: true },
    { title: "Heap after", type: "bytes", isDetail: true },
  ];
  if (!knowsHeapSize) columns.splice(-2);
  const rows = report.pauses.map((run) => ({
    cells: [pauseKind(run), run.time, run.longest, run.before, run.after].slice(0, columns.length),
  }));
  return [
    new TreeTable("Pauses", columns, rows, 2).element,
    isMerged && note("To keep this file small, pauses in a row are merged. The totals are exact."),
  ];
}

function shotTable() {
  const { shots, shot_count } = report;
  /** @type {Column[]} */
  const columns = [
    { title: "Heap shot", type: "text" },
    { title: "At", type: "time" },
    { title: "Objects", type: "count" },
    { title: "Size", type: "bytes" },
    { title: "Change", type: "bytes", isChange: true },
    { title: "References", type: "count", isDetail: true },
  ];
  const rows = shots.map(({ number, time, objects, bytes, references, at_shutdown }, index) => {
    const change = index && !at_shutdown ? bytes - shots[index - 1].bytes : null;
    const name = `Shot ${number}${at_shutdown ? ", at shutdown" : ""}`;
    return { cells: [name, time, objects, bytes, change, references] };
  });
  return section(
    "Heap shots",
    new TreeTable("Heap shots", columns, rows).element,
    shots.length < shot_count &&
      note(`${shots.length} of ${counted(shot_count, "shot")} are shown, evenly spaced.`),
  );
}

export function heapPanel() {
  const { count, duration, longest, minor, major } = pauseTotals();
  if (!count && !report.shots.length) return [missing("collections")];
  const kinds = `${formatCount(minor)} minor, ${formatCount(major)} major`;
  return [
    figureRow([
      { label: "Collections", value: formatCount(minor + major), detail: kinds },
      { label: "Paused", value: formatTime(duration), detail: `in ${counted(count, "pause")}` },
      { label: "Longest pause", value: formatTime(longest) },
      { label: "Heap shots", value: formatCount(report.shot_count) },
    ]),
    section("Heap size", sizeChart()),
    report.shots.length > 0 && shotTable(),
    count > 0 &&
      section(
        "Pauses",
        pauseChart(),
        legend([
          ["minor", "Minor"],
          ["major", "Major"],
        ]),
        ...pauseTable(),
      ),
  ];
}
