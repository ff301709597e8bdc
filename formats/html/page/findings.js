// The main findings, in plain sentences: the first row of each analysis.
import { activitySplit, activityUnit } from "./activity.js";
import { analysisOf, entriesOf } from "./analysis.js";
import { el } from "./dom.js";
import { findingRow } from "./fields.js";
import { hidesFrames } from "./filters.js";
import { pauseTotals } from "./heap.js";
import { linkedName } from "./method_links.js";
import { NOTHING_CHOSEN, findMetric, metrics } from "./profile.js";
import { nameAt, report } from "./report.js";
import { exactSearch } from "./search.js";
import { slowCallsOf } from "./slow_calls.js";
import { counted, formatBytes, formatShare, formatTime } from "./units.js";
import { shortName, typeset } from "./widgets.js";

/** @import { AnalysisRow } from "./analysis.js" */
/** @import { Content } from "./dom.js" */

/**
 * @typedef {object} Finding
 * @property {string} topic
 * @property {Content[]} sentence
 * @property {[part: string, label: string]} link
 * @property {import("./address.js").Changes} [view] What else the link sets.
 * @property {boolean} [isSuspect]
 */

/** The runtime's own caches grow by some kilobytes in any program. */
const LEAST_ALARMING_GROWTH = 50000;
const CUT_CALLEES = "[callees cut]";

/**
 * An analysis's first row, and a way to find the first of a kind under it.
 * @param {string} key
 */
function firstEntry(key) {
  const { top, below = [] } = entriesOf(key).at(0) ?? {};
  const first = (/** @type {string} */ kind) => below.find((row) => row.kind === kind);
  return top ? { top, first } : null;
}

const strong = (/** @type {string} */ text) => el("b", {}, text);
const howOften = (/** @type {number} */ count) => (count === 1 ? "once" : counted(count, "time"));
/** @type {(part: unknown, whole: unknown) => string} */
const mostly = (part, whole) => (part === whole ? "" : "above all ");
const shareOf = (/** @type {AnalysisRow} */ row) => formatShare(Number(row.share));

/**
 * A name between two pieces of text, or nothing if the log does not know it.
 * @param {string} before
 * @param {string | number | undefined} name
 * @param {string} [metric] That a method's callers are shown in.
 * @returns {Content[]}
 */
function clause(before, name, after = "", metric = "") {
  return name === undefined ? [] : [before, linkedName(String(name), metric), after];
}

/** @returns {Finding | null} */
function hotSpot() {
  const byTime = analysisOf("self");
  // A marker such as "[native]" is no place to look: it is mostly the runtime's idle threads.
  const isMethod = (/** @type {AnalysisRow} */ row) =>
    row.method === CUT_CALLEES || /^[^[]/.test(String(row.method ?? ""));
  const top = (byTime ?? analysisOf("samples"))?.rows.find(isMethod);
  const cost = Number(byTime ? top?.self_ns : top?.self_samples);
  if (!top || !cost) return null;
  if (top.method === CUT_CALLEES) {
    const sentence = [
      strong(shareOf(top)),
      " of the running time is in calls too deep for the log. Record with a higher calldepth.",
    ];
    const view = { ...NOTHING_CHOSEN, search: exactSearch(CUT_CALLEES) };
    return { topic: "Hot spot", sentence, link: ["flame", "Flame graph"], view };
  }
  if (top.too_short) {
    const sentence = ["The busiest methods are too short to time by calls. Record with --for cpu."];
    return { topic: "Hot spot", sentence, link: ["flame", "Flame graph"] };
  }
  const amount = byTime ? formatTime(cost) : counted(cost, "sample");
  const keys = byTime ? ["running-time", "time"] : ["running-samples", "samples"];
  const metric = keys.map(findMetric).find(Boolean);
  const [root, ...methods] = report.scopes[0].methods;
  const costs = methods.find(([, name]) => nameAt(name) === top.method);
  // The flame graph shows this one.
  const total = metric && costs ? formatShare(metric.total(costs) / metric.total(root)) : null;
  const search = exactSearch(String(top.method));
  return {
    topic: "Hot spot",
    sentence: [
      linkedName(String(top.method), metric?.key),
      " takes ",
      strong(shareOf(top)),
      ` of the running time ${hidesFrames ? "with its hidden callees" : "in its own code"}: `,
      amount,
      byTime && ` in ${counted(Number(top.calls), "call")}`,
      ".",
      !!total && total !== shareOf(top) && ` With all that it calls, it takes ${total}.`,
    ],
    link: ["flame", "Flame graph"],
    view: { ...NOTHING_CHOSEN, metric: metric?.key ?? "", search },
  };
}

/** @returns {Finding | null} */
function timeSplit() {
  const metric = metrics.find(({ key }) => key === (activityUnit === "time" ? "time" : "samples"));
  if (!metric || activityUnit === "bytes") return null;
  const view = { ...NOTHING_CHOSEN, metric: metric.key, search: "" };
  return { topic: "All threads", sentence: activitySplit(), link: ["flame", "Time axis"], view };
}

/** @returns {Finding | null} */
function leak() {
  /** @type {Finding["link"]} */
  const link = ["leaks", "Leaks"];
  const entry = firstEntry("leaks");
  const ownShots = report.shots.filter((shot) => !shot.at_shutdown);
  if (!entry) {
    const sentence = ["No type grows from the first heap shot to the last."];
    return analysisOf("leaks") && ownShots.length > 1 ? { topic: "Leaks", sentence, link } : null;
  }
  const { top, first } = entry;
  const [name, retained] = [shortName(String(top.type ?? top.name)), Number(top.retained_bytes)];
  const held = first("held_by");
  const [field] = String(held?.fields ?? "").split("\n");
  const holder = field
    ? clause(" It is held by the static ", held?.holder && `${held.holder}.${field}`, ".")
    : clause(" It is held by a static of ", held?.holder, ".");
  if (top.kind === "levelled") {
    const since = ` has levelled off since heap shot ${top.levelled_shot}, and retains `;
    const size = strong(formatBytes(retained));
    const sentence = ["No type is still growing. ", name, since, size, "."];
    return { topic: "Leaks", sentence: [...sentence, ...holder], link };
  }
  if (top.kind !== "suspect") {
    const shot = ownShots.length ? "the heap shot" : "the only heap shot, taken at shutdown";
    const retains = [` retains the most in ${shot}: `, strong(formatBytes(retained)), "."];
    return { topic: "Live memory", sentence: [name, ...retains, ...holder], link };
  }
  const gained = Number(top.growth_objects);
  const site = first("made_at");
  const maker = site?.survivors ? site.method : undefined;
  const sentence = [
    name,
    " grew by ",
    strong(gained > 0 ? counted(gained, "object") : formatBytes(Number(top.growth_bytes))),
    " from the first heap shot to the last, and retains ",
    strong(formatBytes(retained)),
    ".",
    top.verdict === "growing"
      ? ` It is still growing, by ${formatBytes(Number(top.growth_bytes_per_second))} a second.`
      : " There are too few heap shots to tell if that goes on.",
    ...holder,
    ...clause(" The open GC handles were made in ", first("handle_made_at")?.method, "."),
    ...clause(" Survivors are made in ", maker, ".", "alloc-objects"),
  ];
  const isSuspect = Number(top.growth_bytes) >= LEAST_ALARMING_GROWTH;
  return { topic: isSuspect ? "Leak suspect" : "Slight growth", sentence, link, isSuspect };
}

/** @returns {Finding | null} */
function contention() {
  const entry = firstEntry("locks");
  if (!entry) return null;
  const { top, first } = entry;
  const site = first("site");
  const sentence = [
    "Threads waited ",
    strong(formatTime(Number(top.wait_ns))),
    " for ",
    top.type === undefined ? "locks of unknown class" : shortName(String(top.type)),
    ` in ${counted(Number(top.waits), "wait")}`,
    ...clause(`, ${mostly(site?.waits, top.waits)}at `, site?.method, "", "lock-time"),
    ".",
  ];
  return { topic: "Locks", sentence, link: ["locks", "Locks"] };
}

/** @returns {Finding | null} */
function throwing() {
  const entry = firstEntry("exceptions");
  if (!entry) return null;
  const { top, first } = entry;
  const site = first("site");
  const caught = `, and caught ${mostly(site?.throws, top.throws)}in `;
  const sentence = [
    top.type === undefined ? "An exception of unknown type" : shortName(String(top.type)),
    " was thrown ",
    strong(howOften(Number(top.throws))),
    ...clause(caught, site?.catcher, "", "exceptions"),
    ".",
  ];
  return { topic: "Exceptions", sentence, link: ["exceptions", "Exceptions"] };
}

/** @returns {Finding | null} */
function allocating() {
  const entry = firstEntry("alloc");
  if (entry?.top.type === undefined) return null;
  const { top, first } = entry;
  const sentence = [
    shortName(String(top.type)),
    " is ",
    strong(shareOf(top)),
    ` of all allocated bytes: ${formatBytes(Number(top.bytes))}`,
    ` in ${counted(Number(top.objects), "object")}`,
    ...clause(". Its largest source is ", first("site")?.method, "", "alloc-bytes"),
    ".",
  ];
  const view = { ...NOTHING_CHOSEN, group: "", type: "", find: "" };
  return { topic: "Allocations", sentence, link: ["allocations", "Allocations"], view };
}

/** @returns {Finding | null} */
function pausing() {
  const { count, duration, longest } = pauseTotals();
  if (!count) return null;
  const cause = analysisOf("gc")?.rows.find((row) => row.kind === "cause");
  const sentence = [
    `The collector stopped the program ${howOften(count)}, for `,
    strong(formatTime(duration)),
    ` in all. The longest pause was ${formatTime(longest)}.`,
    !!cause && ` ${cause.label}.`,
  ];
  return { topic: "Pauses", sentence, link: ["heap", "Heap"] };
}

/** @returns {Finding | null} */
function slowCall() {
  const top = firstEntry("slowest")?.top;
  if (!top) return null;
  const method = String(top.method);
  const below = slowCallsOf(method)[0]?.below ?? [];
  const [cause, unfinished] = ["cause", "unfinished"].map((k) => below.find((r) => r.kind === k));
  const took = [" took ", strong(formatTime(Number(top.longest_ns)))];
  const sentence = [
    "The slowest call of ",
    linkedName(method, "time"),
    ...(unfinished ? [` ${typeset(String(unfinished.label))}`] : took),
    `, against a median of ${formatTime(Number(top.median_ns))}`,
    !!cause && `: ${formatTime(Number(cause.excess_ns))} more ${typeset(String(cause.label))}`,
    ".",
  ];
  return { topic: "Slow calls", sentence, link: ["slow", "Slow calls"], view: { slow: "" } };
}

/** @param {Finding} finding */
function findingItem({ topic, sentence, link: [part, label], view, isSuspect }) {
  const item = findingRow(topic, sentence, label, { tab: part, ...view });
  item.classList.toggle("suspect", !!isSuspect);
  return item;
}

/** Null if there are none. */
export function findingList() {
  const kinds = [hotSpot, timeSplit, leak, contention, throwing, allocating, pausing, slowCall];
  const findings = kinds.map((find) => find());
  const items = findings.flatMap((finding) => (finding ? [findingItem(finding)] : []));
  return items.length ? el("ul", { class: "card findings" }, ...items) : null;
}
