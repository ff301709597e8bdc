// The rows of the time axis: what each thread did, the pauses, and the heap's size.
// A row is drawn one unit wide for each step and one unit high, and is stretched to fit.
import { activities, activityClass, activityUnit } from "./activity.js";
import { svg } from "./dom.js";
import { heapSizes, measuredShots, pauseKind, programPauses, shotTitle } from "./heap_size.js";
import { maxOf, sumOf } from "./lists.js";
import { scopeTitle } from "./profile.js";
import { nameAt, report } from "./report.js";
import { costsByStep, stepCount, timeInSteps } from "./steps.js";
import { formatBytes, formatTime } from "./units.js";

/**
 * @typedef {object} Lane
 * @property {string} label
 * @property {string} title
 * @property {SVGElement[]} marks
 * @property {number} [thread]
 */

const SAMPLES_IN_A_BAR = 2;

/**
 * What some threads cost, for each bar of that many steps.
 * @param {number[]} lists
 * @param {string} metric
 * @param {number} width
 */
function costsByBar(lists, metric, width) {
  const sums = Array.from({ length: Math.ceil(stepCount / width) }, () => 0);
  for (const list of lists) {
    costsByStep(list, metric).forEach((cost, step) => (sums[Math.floor(step / width)] += cost));
  }
  return sums;
}

/** @param {number} list */
function activityOf(list) {
  return sumOf(activities, ([metric]) => costsByBar([list], metric, stepCount)[0]);
}

/**
 * The parts lie on each other. With calls, a full bar is a thread that was in a call all the time.
 * @param {number[]} lists
 * @param {number} width Of a bar, in steps.
 * @param {number} mostBytes In any bar.
 */
function activityMarks(lists, width, mostBytes) {
  const parts = activities.map(([metric]) => costsByBar(lists, metric, width));
  const profiler = costsByBar(lists, "profiler-time", width);
  const scales = profiler.map((added, bar) => {
    const sum = sumOf(parts, (costs) => costs[bar]);
    const inCalls = Math.min(1, (sum + added) / report.timeline.step);
    // One burst of allocations would flatten all the rest.
    const heights = { time: inCalls, count: 1, bytes: Math.cbrt(sum / mostBytes), share: 0 };
    return sum && heights[activityUnit] / sum;
  });
  const tops = scales.map(() => 0);
  const marks = parts.map((costs, part) => {
    const edges = costs.map((cost, bar) => {
      tops[bar] += cost * scales[bar];
      return `V${(1 - tops[bar]).toFixed(2)}`;
    });
    const outline = edges.map((edge, bar) =>
      edge === edges[bar - 1] ? "" : `H${bar * width}${edge}`,
    );
    const d = `M0 1${outline.join("")}H${stepCount}V1Z`;
    return svg("path", { class: activityClass(activities[part][0]), d });
  });
  return marks.reverse();
}

/** In steps, for the thread with the most samples. 0 unless the lanes show samples. */
export function sampleDistance() {
  if (activityUnit !== "count") return 0;
  const [samples] = [...report.scopes.keys()]
    .map((list) => [...costsByStep(list, "samples")])
    .sort((a, b) => sumOf(b, Number) - sumOf(a, Number));
  const sampled = [...samples.keys()].filter((step) => samples[step]);
  return (sampled[sampled.length - 1] - sampled[0] + 1) / sumOf(samples, Number);
}

/**
 * The busiest threads and the chosen one have a lane each, and the others share one.
 * @param {number} chosenThread
 * @param {number} most Of the busiest.
 * @returns {Lane[]}
 */
export function threadLanes(chosenThread, most) {
  const weights = report.scopes.map((scope, list) => (scope.of_profiler ? 0 : activityOf(list)));
  const active = [...weights.keys()].filter((list) => weights[list] > 0);
  const busiest = active.filter(Boolean).sort((a, b) => weights[b] - weights[a]);
  const hasLane = (/** @type {number} */ list) =>
    list > 0 && (busiest.indexOf(list) < most || report.scopes[list].thread === chosenThread);
  const others = active.filter((list) => !hasLane(list));
  const groups = [...active.filter(hasLane).map((list) => [list]), others];

  const width = Math.max(1, Math.ceil(SAMPLES_IN_A_BAR * sampleDistance()));
  const mostBytes = maxOf(groups, (lists) => maxOf(costsByBar(lists, "alloc-bytes", 1), Number));

  return groups.flatMap((lists) => {
    if (!lists.length) return [];
    const marks = activityMarks(lists, width, mostBytes);
    if (!hasLane(lists[0])) return { label: "Other threads", title: "All other threads", marks };
    const scope = report.scopes[lists[0]];
    const label = `${scope.thread} ${nameAt(scope.name)}`;
    return { label, title: scopeTitle(scope), marks, thread: scope.thread };
  });
}

/**
 * It can be seen however short it is.
 * @param {string} kind
 * @param {number} from
 * @param {number} to
 * @param {string} title
 */
function momentMark(kind, from, to, title) {
  const d = `M${timeInSteps(from)} 0V1H${timeInSteps(to)}V0Z`;
  return svg("path", { class: `moment ${kind}`, d }, svg("title", {}, title));
}

/** @returns {Lane[]} */
export function heapLanes() {
  const pauses = programPauses.map((run) => {
    const title = `${pauseKind(run)}: ${formatTime(run.duration)}`;
    return momentMark("is-gc", run.time, run.all > 1 ? run.time : run.end, title);
  });
  const shots = measuredShots.map((shot) =>
    momentMark("is-shot", shot.time, shot.time, shotTitle(shot)),
  );
  const sizes = heapSizes();
  const most = maxOf(sizes, ([, bytes]) => bytes);
  const line = sizes.map(([time, bytes]) => `L${timeInSteps(time)} ${1 - bytes / most}`).join("");
  const d = most && `M${timeInSteps(sizes[0][0])} 1${line}V1Z`;
  const curve = d ? [svg("path", { class: "is-heap", d })] : [];
  return [
    { label: "Pauses", title: "The collector's pauses", marks: pauses },
    { label: "Heap shots", title: "Heap shots", marks: shots },
    { label: `Heap, to ${formatBytes(most)}`, title: "The heap's size", marks: curve },
  ].filter((lane) => lane.marks.length);
}
