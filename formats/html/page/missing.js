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
 * @property {string[]} needs Any of these options records the events.
 * @property {string} none What it means that there are none, if they were recorded.
 * @property {number} logged How many such events the whole log has.
 */

/** @satisfies {(summary: import("./report.js").Summary) => Record<string, Recipe>} */
const recipes = (summary) => ({
  anything: {
    lack: "Nothing to profile",
    advice: "A plain --profile=log records only what is loaded. Name the events that you want.",
    preset: "all",
    options: "calls,alloc,heapshot,monitor,exception",
    needs: ["calls", "sample", "sample-real", "alloc"],
    none: "The program logged no call, sample or allocation.",
    logged: summary.calls + summary.samples + summary.allocations,
  },
  stacks: {
    lack: "No calls or samples",
    advice: "Record samples, which barely slow a program, or calls, which count every one.",
    preset: "cpu",
    options: "sample",
    needs: ["calls", "sample", "sample-real"],
    none: "The program logged no call or sample with a stack.",
    logged: summary.calls + summary.samples,
  },
  calls: {
    lack: "No calls",
    advice: "Record calls to see which of them took longest, and why.",
    preset: "calls",
    options: "calls,gc",
    needs: ["calls"],
    none: "The program logged no call.",
    logged: summary.calls,
  },
  allocations: {
    lack: "No allocations",
    advice: "Record allocations to see which types are made, and by which code.",
    preset: "memory",
    options: "alloc",
    needs: ["alloc", "gcalloc"],
    none: "Nothing was allocated.",
    logged: summary.allocations,
  },
  collections: {
    lack: "No collections",
    advice: "If the program did collect, record allocations to see the heap and its pauses.",
    preset: "memory",
    options: "alloc",
    needs: ["gc", "alloc", "heapshot"],
    none: "The collector never ran.",
    logged: summary.collections,
  },
  heapshots: {
    lack: "No heap shots",
    advice: "Record two or more heap shots to see what grows between them, and what holds it.",
    preset: "leaks",
    options: "heapshot,alloc",
    needs: ["heapshot"],
    none: "None was taken. By default that takes a major collection, as by GC.Collect().",
    logged: summary.heapshots,
  },
  exceptions: {
    lack: "No exceptions",
    advice: "Record exceptions to see who throws and catches. Their types need allocations too.",
    preset: "memory",
    options: "exception,alloc",
    needs: ["exception"],
    none: "None was thrown.",
    logged: summary.exceptions_thrown,
  },
  locks: {
    lack: "No waits for a lock",
    advice: "Record the monitors to see who waits. A lock's class needs allocations too.",
    preset: "memory",
    options: "monitor,alloc",
    needs: ["monitor"],
    none: "No thread had to wait for a lock.",
    logged: summary.lock_contentions,
  },
});

/**
 * Whether the profiler was told to log something. Null where the options do not tell: Monos before
 * 5 log much by default.
 * @param {string} option
 */
export function wasRecorded(option) {
  const { options, data_version } = report.summary;
  const given = options?.replace(/^log:?/, "").split(",").map((word) => word.split("=")[0]) ?? [];
  const isLegacy = given.includes("legacy") && ["exception", "monitor", "gc"].includes(option);
  if (given.lastIndexOf(`no${option}`) > given.lastIndexOf(option)) return false;
  if (given.includes(option) || isLegacy) return true;
  if (data_version < 16) return null;
  return option === "exception" && !["", "nodefaults"].includes(given[0] ?? "");
}

/**
 * @param {keyof ReturnType<typeof recipes>} what
 * @param {string} [reason] The library's, for a log that has such events but none of use.
 */
export function missing(what, reason) {
  const { lack, advice, preset, options, needs, none, logged } = recipes(report.summary)[what];
  /** @type {(title: string, ...text: import("./dom.js").Content[]) => HTMLElement} */
  const card = (title, ...text) => el("div", { class: "card empty" }, el("h2", {}, title), ...text);
  if (logged) {
    const why = reason
      ? asSentence(reason)
      : "The log has some, but none that belongs to this report's threads and time.";
    return card(`${lack} to show`, el("p", {}, why));
  }
  const { damage, was_killed } = report.summary;
  if (needs.some(wasRecorded)) {
    const isPartial = damage.length > 0 || was_killed;
    const why = isPartial ? "The log is not whole, so they may be in what it lacks." : none;
    return card(`${lack} in this log`, el("p", {}, `They were recorded. ${why}`));
  }
  const isSure = needs.every((option) => wasRecorded(option) === false);
  return card(
    `${lack} in this log`,
    el("p", {}, isSure ? "They were not recorded. " : "They may not have been recorded. ", advice),
    el("pre", {}, `mlpd2clrprof record --for ${preset} -- app.exe`),
    note(`For a host such as Godot or Xamarin, add --print. The profiler options: ${options}`),
  );
}
