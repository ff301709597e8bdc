// What a part of the page says when the log holds nothing for it.
import { el } from "./dom.js";
import { report } from "./report.js";
import { asSentence, note } from "./widgets.js";

/**
 * @typedef {object} Recipe
 * @property {string} lack
 * @property {string} advice
 * @property {string} preset Of `mlpd2clrprof record`.
 * @property {string} options Of Mono's profiler.
 * @property {number} logged How many such events the whole log has.
 */

/** @satisfies {(summary: import("./report.js").Summary) => Record<string, Recipe>} */
const recipes = (summary) => ({
  anything: {
    lack: "Nothing to profile",
    advice: "A plain --profile=log records only what is loaded. Name the events that you want.",
    preset: "all",
    options: "calls,alloc,heapshot,monitor,exception",
    logged: summary.calls + summary.samples + summary.allocations,
  },
  stacks: {
    lack: "No calls or samples",
    advice: "Record samples, which barely slow a program, or calls, which count every one.",
    preset: "cpu",
    options: "sample",
    logged: summary.calls + summary.samples,
  },
  allocations: {
    lack: "No allocations",
    advice: "Record allocations to see which types are made, and by which code.",
    preset: "memory",
    options: "alloc",
    logged: summary.allocations,
  },
  collections: {
    lack: "No collections",
    advice: "If the program did collect, record allocations to see the heap and its pauses.",
    preset: "memory",
    options: "alloc",
    logged: summary.collections,
  },
  heapshots: {
    lack: "No heap shots",
    advice: "Record two or more heap shots to see what grows between them, and what holds it.",
    preset: "leaks",
    options: "heapshot,alloc",
    logged: summary.heapshots,
  },
  exceptions: {
    lack: "No exceptions",
    advice: "None was thrown, or they were not recorded. Their types need allocations too.",
    preset: "memory",
    options: "exception,alloc",
    logged: summary.exceptions_thrown,
  },
  locks: {
    lack: "No waits for a lock",
    advice: "No thread had to wait, or it was not recorded. A lock's class needs allocations too.",
    preset: "memory",
    options: "monitor,alloc",
    logged: summary.lock_contentions,
  },
});

/**
 * @param {keyof ReturnType<typeof recipes>} what
 * @param {string} [reason] The library's, for a log that has such events but none of use.
 */
export function missing(what, reason) {
  const { lack, advice, preset, options, logged } = recipes(report.summary)[what];
  if (logged) {
    const why = reason
      ? asSentence(reason)
      : "The log has some, but none that belongs to this report's threads and time.";
    return el("div", { class: "card empty" }, el("h2", {}, `${lack} to show`), el("p", {}, why));
  }
  return el(
    "div",
    { class: "card empty" },
    el("h2", {}, `${lack} in this log`),
    el("p", {}, advice),
    el("pre", {}, `mlpd2clrprof record --for ${preset} -- app.exe`),
    note(`For a host such as Godot or Xamarin, add --print. The profiler options: ${options}`),
  );
}
