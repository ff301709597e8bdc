// The heap's size over time, and what each pause and heap shot was.
import { filterValues } from "./filters.js";
import { report } from "./report.js";
import { ALLOCATION_LIST, costsByStep, timeOfEdge } from "./steps.js";
import { counted, formatBytes } from "./units.js";

export const programPauses = report.pauses.filter((run) => run.count);
/** The Boehm collector's list nothing, and so measure nothing. */
export const measuredShots = report.shots.filter((shot) => shot.objects);

/** @param {typeof measuredShots[0]} shot */
export function shotTitle({ number, bytes, objects }) {
  return `Heap shot ${number}: ${formatBytes(bytes)}, ${counted(objects, "object")}`;
}

/** @param {import("./report.js").Pauses} run */
export function pauseKind({ all, count, minor, major }) {
  if (all > 1) return `${counted(count, "pause")}: ${minor} minor, ${major} major`;
  return major ? "Major collection" : minor ? "Minor collection" : "No collection ended";
}

/**
 * The size before and after each pause. In between, it grows by what is allocated, unless filters
 * hide some of that. Empty for a log without allocations.
 * @returns {[time: number, bytes: number][]}
 */
export function heapSizes() {
  if (!report.summary.allocations) return [];
  const isFiltered = ["thread", "mine", "include"].some((key) => filterValues(key).length);
  const allocated = isFiltered ? [] : costsByStep(ALLOCATION_LIST, "alloc-bytes");
  /** @type {[number, number][]} */
  const points = report.timeline.start ? [] : [[0, 0]];
  let step = 0;
  /** @type {(until: number, most: number) => void} */
  const grow = (until, most) => {
    for (; step < allocated.length && timeOfEdge(step + 1) <= until; step++) {
      const [time, bytes] = points.at(-1) ?? [Infinity, 0];
      const edge = timeOfEdge(step + 1);
      const part = Math.min(1, (edge - time) / report.timeline.step);
      if (part > 0) points.push([edge, Math.min(bytes + part * allocated[step], most)]);
    }
  };
  for (const { time, end, before, after, all } of report.pauses) {
    grow(time, before);
    points.push([time, before], [end, before], [end, after]);
    if (all > 1) step = allocated.length;
  }
  grow(report.timeline.end, Infinity);
  return points.length > 1 ? points : [];
}
