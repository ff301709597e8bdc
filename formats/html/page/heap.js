// The heap over time, with the collector's account, its pauses and the heap shots.
import { analysisOf, analysisSection } from "./analysis.js";
import { timeChart } from "./chart.js";
import { el, svg } from "./dom.js";
import { heapSizes, measuredShots, pauseKind, programPauses, shotTitle } from "./heap_size.js";
import { maxOf, sumOf } from "./lists.js";
import { missing, wasRecorded } from "./missing.js";
import { report } from "./report.js";
import { TreeTable } from "./tree_table.js";
import { counted, formatBytes, formatCount, formatTime, formatValue } from "./units.js";
import { figureRow, legend, note, section } from "./widgets.js";

/** @import { Scale } from "./chart.js" */
/** @import { Pauses } from "./report.js" */
/** @import { Column } from "./tree_table.js" */

const NEAREST_SHOT_LABELS_PX = 26;

/** The program's pauses, and those that are set apart, as the gc analysis has them. */
export function pauseTotals() {
  const rows = analysisOf("gc")?.rows ?? [];
  /** @type {(key: string, ...kinds: string[]) => number[]} */
  const cells = (key, ...kinds) =>
    rows.filter((row) => kinds.includes(row.kind)).map((row) => Number(row[key] ?? 0));
  return {
    count: sumOf(cells("pauses", "minor", "major"), Number),
    duration: sumOf(cells("total_ns", "minor", "major"), Number),
    longest: maxOf(cells("longest_ns", "minor", "major"), Number),
    major: sumOf(cells("pauses", "major"), Number),
    atExit: sumOf(cells("pauses", "at_exit"), Number),
  };
}

/**
 * @param {[time: number, bytes: number][]} sizes
 * @param {Scale} scale
 */
function sizeCurve(sizes, { x, y }) {
  const points = sizes.map(([time, bytes]) => [x(time), y(bytes)]);
  const area = [[points[0][0], y(0)], ...points, [points[points.length - 1][0], y(0)]];
  return [
    svg("polygon", { class: "area", points: area.join(" ") }),
    svg("polyline", { class: "curve", points: points.join(" ") }),
  ];
}

/** @param {Scale} scale */
function shotMarks({ x, y, top }) {
  let labelledAt = -Infinity;
  return measuredShots.map((shot) => {
    const { number, time, bytes } = shot;
    const hasRoom = x(time) - labelledAt >= NEAREST_SHOT_LABELS_PX;
    if (hasRoom) labelledAt = x(time);
    return svg(
      "g",
      { class: "shot" },
      svg("title", {}, shotTitle(shot)),
      svg("line", { x1: x(time), x2: x(time), y1: y(0), y2: top - 6 }),
      svg("circle", { cx: x(time), cy: y(bytes), r: 4 }),
      hasRoom && svg("text", { x: x(time), y: top - 10 }, String(number)),
    );
  });
}

function sizeChart() {
  const [sizes, shots] = [heapSizes(), measuredShots];
  const knowsHeapSize = sizes.length > 0;
  const most = Math.max(
    maxOf(sizes, ([, bytes]) => bytes),
    maxOf(shots, (shot) => shot.bytes),
  );
  const withAllocations = wasRecorded("alloc")
    ? ["No allocation or pause here tells the heap's size."]
    : ["Record with ", el("code", {}, "alloc"), " to see the heap's size."];
  if (!most) return note(...withAllocations);
  const label = `The heap's size over time, up to ${formatBytes(most)}. Tables follow.`;
  const chart = timeChart({ label, height: 260, most, unit: "bytes" }, (scale) => [
    ...(knowsHeapSize ? sizeCurve(sizes, scale) : []),
    ...shotMarks(scale),
  ]);
  /** @type {[string, string][]} */
  const marks = [];
  if (knowsHeapSize) marks.push(["curve", "Objects, with those not yet collected"]);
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
 * @param {Pauses} run
 * @param {Scale} scale
 */
function pauseBar(run, { x, y }) {
  const height = Math.max(y(0) - y(run.longest), 1);
  const length = formatTime(run.longest);
  return svg(
    "g",
    { class: run.major ? "major" : "minor" },
    svg("title", {}, `${pauseKind(run)} at ${formatValue(run.time, "time")}: ${length}`),
    svg("rect", { x: x(run.time) - 1.5, y: y(0) - height, width: 3, height }),
  );
}

function pauseChart() {
  const most = maxOf(programPauses, (run) => run.longest);
  const label = `Pauses over time, up to ${formatTime(most)}. A table follows.`;
  const bars = (/** @type {Scale} */ scale) => programPauses.map((run) => pauseBar(run, scale));
  return el("div", { class: "card" }, timeChart({ label, height: 180, most, unit: "time" }, bars));
}

function pauseTable() {
  const isMerged = report.pauses.some((run) => run.all > 1);
  /** @type {Column[]} */
  const columns = [
    { title: "Pause", type: "text" },
    { title: "At", type: "time" },
    { title: isMerged ? "Longest" : "Length", type: "time" },
    { title: "Heap before", type: "bytes" },
    { title: "Heap after", type: "bytes" },
  ];
  if (!report.summary.allocations) columns.splice(-2);
  const rows = programPauses.map((run) => ({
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
    { title: "References", type: "count" },
  ];
  const rows = shots.map(({ number, time, objects, bytes, references, at_shutdown }, index) => {
    const change = index && !at_shutdown ? bytes - shots[index - 1].bytes : null;
    const name = `Shot ${number}${at_shutdown ? ", at shutdown" : ""}`;
    const figures = [objects, bytes, change, references].map((figure) => (objects ? figure : null));
    return { cells: [name, time, ...figures] };
  });
  return section(
    "Heap shots",
    new TreeTable("Heap shots", columns, rows).element,
    measuredShots.length < shots.length &&
      note("A shot without figures lists no objects, as with the Boehm collector: use --gc=sgen."),
    shots.length < shot_count &&
      note(`${shots.length} of ${counted(shot_count, "shot")} are shown, evenly spaced.`),
  );
}

export function heapPanel() {
  const { count, duration, longest, major } = pauseTotals();
  const collector = analysisOf("gc");
  if (!collector && !report.shots.length && !heapSizes().length) return [missing("collections")];
  const kinds = `${formatCount(count - major)} minor, ${formatCount(major)} major`;
  return [
    collector &&
      figureRow([
        { label: "Pauses", value: formatCount(count), detail: kinds },
        { label: "Paused", value: formatTime(duration) },
        { label: "Longest pause", value: count ? formatTime(longest) : "–" },
        { label: "Heap shots", value: formatCount(report.shot_count) },
      ]),
    section("Heap size", sizeChart()),
    collector && analysisSection(collector, true),
    report.shots.length > 0 && shotTable(),
    programPauses.length > 0 &&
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
