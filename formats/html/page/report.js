// The data that the emitter writes into the page.
import { byId } from "./dom.js";

/** @import { Analysis } from "./analysis.js" */

/**
 * A node of a call tree, or a method: its parent's index (0 for a root or a method), its name's
 * index, then its self and total cost in each of the report's metrics. A total includes what
 * was folded away below it.
 * @typedef {number[]} Costs
 */

/**
 * All threads merged, or one thread.
 * @typedef {object} Threads
 * @property {number} thread Its number, or 0 for all.
 * @property {number} name
 * @property {boolean} of_profiler
 * @property {number} method_count Before folding.
 * @property {Costs[]} methods The first is the root. Recursion counts once in a total.
 */

/**
 * Those with their tree. Its root is first, a parent precedes its children, and the count is from
 * before folding. A node is reentered if a caller of it is the same method.
 * @typedef {Threads & { nodes: Costs[], reentered: number[], node_count: number }} Scope
 */

/**
 * @typedef {object} Allocations
 * @property {number} bytes
 * @property {number} objects
 * @property {number} type_count
 * @property {{ type: number, bytes: number, objects: number }[]} types The heaviest.
 * @property {number} stack_count
 * @property {AllocationStack[]} stacks The heaviest.
 */

/**
 * @typedef {object} AllocationStack
 * @property {number} type Its name's index.
 * @property {number} bytes
 * @property {number} objects
 * @property {number} depth
 * @property {number[]} frames The innermost ones, from the inside out.
 */

/**
 * One pause, or several in a row where there are too many.
 * @typedef {object} Pauses
 * @property {number} time
 * @property {number} end
 * @property {number} all With those that are the profiler's or at exit.
 * @property {number} count Of the program's. So are the next four.
 * @property {number} duration
 * @property {number} longest
 * @property {number} minor
 * @property {number} major
 * @property {number} before The heap's greatest size before any of them.
 * @property {number} after Its size after the last.
 * @property {boolean} exact Whether a heap shot told the size after.
 */

/**
 * @typedef {object} Shot
 * @property {number} number
 * @property {number} time
 * @property {number} objects
 * @property {number} bytes
 * @property {number} references
 * @property {boolean} at_shutdown Mono took it when what Main held may have been gone.
 */

/**
 * The costs of one thing in one metric: its list, its slot and the metric's index, and then for
 * each step with a cost, the distance from the last such step and the cost.
 * A list is a thread's index among the scopes, or 0 for the other threads. A slot is then three
 * times a path's index; one more for what is folded into it and has no frame of the program's below
 * it, and two more for the rest. formats/html/timeline.c has the list of the allocations.
 * @typedef {number[]} Series
 */

/**
 * @typedef {object} Timeline
 * @property {number} start
 * @property {number} end
 * @property {number} step
 * @property {string[]} metrics
 * @property {Series[]} series
 */

/**
 * The log as it is, whatever the filters.
 * @typedef {object} Summary
 * @property {string} reader_version
 * @property {string | null} program
 * @property {number} data_version
 * @property {number} pointer_size
 * @property {number} start_unix_ms
 * @property {string | null} options
 * @property {string | null} architecture
 * @property {string | null} system
 * @property {boolean} was_killed It shows no clean shutdown.
 * @property {number} first_time
 * @property {number} last_time
 * @property {number} bytes
 * @property {number} events
 * @property {number} threads
 * @property {number} calls
 * @property {number} samples
 * @property {number} allocations
 * @property {number} allocated_bytes
 * @property {number} collections
 * @property {number} heapshots
 * @property {number} exceptions_thrown
 * @property {number} lock_contentions
 * @property {{ cause: string, bytes: number, count: number }[]} damage
 */

/**
 * @typedef {object} Report
 * @property {Summary} summary
 * @property {string[]} filters Such as "thread=2".
 * @property {string[]} metrics
 * @property {[key: string, title: string, unit: import("./units.js").Unit][]} known_metrics
 *   The most telling come first.
 * @property {number} thread_count Of those that have a cost.
 * @property {[parent: number, name: number, reentered: number][]} paths
 *   Of all threads merged. The root is first.
 * @property {number} path_count Before folding.
 * @property {Threads[]} scopes
 * @property {Allocations} allocations
 * @property {Pauses[]} pauses
 * @property {number} shot_count In the time window.
 * @property {Shot[]} shots
 * @property {Timeline} timeline
 * @property {{ key: string, table?: Analysis, labels: string[], reason?: string }[]} analyses
 *   Each has its table and its rows' labels, or else the reason why not.
 * @property {[text: string, assembly: number, waits: number, label?: string][]} names
 *   The first is empty.
 * @property {[method: number, file: number, line: number][]} sources With indexes of names.
 * @property {number[]} own_methods The names of those outside the framework.
 * @property {boolean} names_shortened
 */

/** @type {Report} */
export const report = JSON.parse(byId("report").textContent ?? "");

// A cell that the log does not tell is absent from here on.
for (const { table, labels: ofRows } of report.analyses) {
  for (const [index, row] of (table?.rows ?? []).entries()) {
    row.label = ofRows[index];
    for (const key in row) if (row[key] === null) delete row[key];
  }
}

/**
 * Where Costs have a metric's self. Its total is next. 0 if the log lacks it.
 * @param {string} metric
 */
export const selfColumn = (metric) => 2 + 2 * report.metrics.indexOf(metric);

/** @param {number} index */
export function nameAt(index) {
  return report.names[index][0];
}

const labels = new Map(report.names.map(([text, , , label]) => [text, label]));

/**
 * A method's or a type's name as in the source. Any other text is its own label.
 * @param {string} name As logged.
 */
export function labelOf(name) {
  return labels.get(name) ?? name;
}

const sources = new Map(
  report.sources.map(([at, file, line]) => [nameAt(at), `${nameAt(file)}:${line}`]),
);
for (const { method, file, line } of report.analyses.flatMap(({ table }) => table?.rows ?? [])) {
  if (file) sources.set(String(method), `${file}:${line}`);
}

/**
 * A method's file and first line, whole and as "Cart.cs:12". Null without a PDB.
 * @param {unknown} name As logged.
 */
export function sourceOf(name) {
  const whole = sources.get(String(name));
  return whole ? { whole, short: whole.replace(/^.*[\\/]/, "") } : null;
}
