// Shows any table of the library's analyses. docs/analyses.md lists their rows and columns.
import { allCallersView } from "./method_links.js";
import { missing } from "./missing.js";
import { report, sourceOf } from "./report.js";
import { TreeTable } from "./tree_table.js";
import { counted } from "./units.js";
import { emptyCard, note, section, typeset } from "./widgets.js";

/** @import { Column, Row } from "./tree_table.js" */

/** @typedef {Record<string, string | number>} KnownCells By their columns' keys. */
/** @typedef {{ kind: string, depth: number } & KnownCells} AnalysisRow */

/** @typedef {{ key: string, title: string, type: Column["type"] }} Heading */

/**
 * @typedef {object} Analysis
 * @property {string} [metric] The one that its methods' callers are shown in.
 * @property {string} title
 * @property {(Heading & { change: boolean, detail: boolean })[]} columns
 * @property {AnalysisRow[]} rows In pre-order.
 * @property {string[]} notes
 * @property {number} rows_left_out
 */

const ROWS_OPEN_AT_FIRST = 5;
const RANKED_KINDS = ["site", "forced_by", "survivor", "allocator"];
/** @type {Record<string, string>} */
const METRIC_OF_ANALYSIS = {
  exceptions: "exceptions",
  gc: "alloc-bytes",
  leaks: "alloc-objects",
  locks: "lock-time",
  slowest: "time",
};

/**
 * Null if the log lacks what it takes.
 * @param {string} key
 */
export function analysisOf(key) {
  const table = report.analyses.find((analysis) => analysis.key === key)?.table;
  return table ? { ...table, metric: METRIC_OF_ANALYSIS[key] } : null;
}

/**
 * An analysis's top rows, each with all those under it.
 * @param {string} key
 */
export function entriesOf(key) {
  /** @type {{ top: AnalysisRow, below: AnalysisRow[] }[]} */
  const entries = [];
  for (const row of analysisOf(key)?.rows ?? []) {
    if (row.depth) entries.at(-1)?.below.push(row);
    else entries.push({ top: row, below: [] });
  }
  return entries;
}

/** @param {string} key */
export function reasonWithout(key) {
  return report.analyses.find((analysis) => analysis.key === key)?.reason;
}

/**
 * @param {AnalysisRow} source
 * @param {Analysis["columns"]} columns
 */
function cellsOf(source, columns) {
  // A bare name stays as logged, for its tooltip.
  const place = sourceOf(source.method);
  const sentence = place ? `${source.label} (${place.short})` : source.label;
  const text = source.name === (source.method ?? source.type) ? source.name : sentence;
  const name = typeset(String(text));
  const figures = columns.slice(1).map(({ key }) => source[key] ?? null);
  return figures.every((figure) => figure === null) ? [name] : [name, ...figures];
}

/**
 * A path from a root, or a stack, as a row for each step.
 * @param {AnalysisRow} source
 * @returns {Row[]}
 */
function stepRows({ path, fields, stack }) {
  const holders = String(fields ?? "").split("\n");
  const steps = path || stack ? String(path || stack).split("\n") : [];
  return steps.map((name, index) => {
    const tag = path ? `${holders[index] ?? ""} holds`.trim() : index ? "from" : "in";
    return { cells: [name], tag, isStep: true };
  });
}

/**
 * @param {Analysis} analysis
 * @param {Analysis["columns"]} columns
 */
function nestedRows(analysis, columns) {
  /** @type {{ row: Row, below: Row[] }[]} */
  const ancestors = [];
  /** @type {Row[]} */
  const top = [];
  for (const source of analysis.rows) {
    const below = stepRows(source);
    // Rows of mixed kinds under one parent read as a story.
    const isStep = source.depth > 0 && !RANKED_KINDS.includes(source.kind);
    /** @type {Row} */
    const row = { cells: cellsOf(source, columns), isStep };
    const callers = allCallersView(String(source.method), analysis.metric);
    if (callers) row.link = ["callers", callers];
    if (below.length) row.children = () => below;
    const parent = ancestors[source.depth - 1];
    if (parent) {
      parent.row.children = () => parent.below;
      parent.row.open = source.depth === 1 && top.length <= (isStep ? 1 : ROWS_OPEN_AT_FIRST);
    }
    (parent?.below ?? top).push(row);
    ancestors[source.depth] = { row, below };
  }
  return top;
}

/**
 * @param {Analysis} analysis
 * @param {boolean} [isOpen] Every row shows those under it from the start.
 */
export function analysisSection(analysis, isOpen = false) {
  const { rows_left_out } = analysis;
  const [title, ...notes] = [analysis.title, ...analysis.notes].map(typeset);
  const shown = analysis.columns.filter((column) => !column.detail);
  const columns = shown.map((column) => ({ ...column, isChange: column.change }));
  const rows = nestedRows(analysis, shown);
  for (const row of isOpen ? rows : []) row.open = !!row.children;
  if (!rows.length) return section(title, emptyCard(notes.join(" ")));
  const table = new TreeTable(title, columns, rows).element;
  table.classList.add("worded");
  return section(
    title,
    table,
    rows_left_out > 0 && note(`${counted(rows_left_out, "smaller row")} left out.`),
    ...notes.map((text) => note(text)),
  );
}

/**
 * @param {string} key
 * @param {Parameters<typeof missing>[0]} takes
 */
export function analysisPanel(key, takes) {
  const analysis = analysisOf(key);
  return [analysis ? analysisSection(analysis) : missing(takes, reasonWithout(key))];
}
