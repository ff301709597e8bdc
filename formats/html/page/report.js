// The data that the emitter writes into the page.
import { byId } from "./dom.js";

/**
 * A node of a call tree, or a method: its parent's index (0 for a root or a method), its name's
 * index, then its self and total cost in each of the report's metrics. A total includes what
 * was folded away below it.
 * @typedef {number[]} Costs
 */

/**
 * All threads merged, or one thread.
 * @typedef {object} Scope
 * @property {number} thread Its number, or 0 for all.
 * @property {number} name
 * @property {number} node_count Before folding.
 * @property {Costs[]} nodes The root is first, and a parent precedes its children.
 * @property {number} method_count Before folding.
 * @property {Costs[]} methods The first is the root. Recursion counts once in a total.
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
 * @property {number} count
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
 * @property {string[]} metrics
 * @property {[key: string, title: string, unit: import("./units.js").Unit][]} known_metrics
 *   The most telling come first.
 * @property {number} thread_count Of those that have a cost.
 * @property {Scope[]} scopes
 * @property {Allocations} allocations
 * @property {Pauses[]} pauses
 * @property {number} shot_count In the time window.
 * @property {Shot[]} shots
 * @property {Record<string, import("./analysis.js").Analysis | string>} analyses Or why not.
 * @property {[text: string, assembly: number, waits: number, label?: string][]} names
 *   The first is empty.
 * @property {Record<string, string[]>} labels Of each analysis's rows.
 * @property {[method: number, file: number, line: number][]} sources With indexes of names.
 * @property {boolean} names_shortened
 */

/** @type {Report} */
export const report = JSON.parse(byId("report").textContent ?? "");

// A cell that the log does not tell is absent from here on.
for (const [name, analysis] of Object.entries(report.analyses)) {
  for (const [index, row] of (typeof analysis === "string" ? [] : analysis.rows).entries()) {
    row.label = report.labels[name][index];
    for (const key in row) if (row[key] === null) delete row[key];
  }
}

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
for (const analysis of Object.values(report.analyses)) {
  for (const { method, file, line } of typeof analysis === "string" ? [] : analysis.rows) {
    if (file) sources.set(String(method), `${file}:${line}`);
  }
}

/**
 * A method's file and first line, whole and as "Cart.cs:12". Null without a PDB.
 * @param {unknown} name As logged.
 */
export function sourceOf(name) {
  const whole = sources.get(String(name));
  return whole ? { whole, short: whole.replace(/^.*[\\/]/, "") } : null;
}
