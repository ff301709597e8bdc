// A table whose rows expand and whose columns sort. Every table in the page is one.
import { changeView, follow, viewed } from "./address.js";
import { el, moveTabStop, onKeys, onWidth } from "./dom.js";
import { clamped, maxOf, sumOf } from "./lists.js";
import { buildCells, columnClass } from "./table_cells.js";
import { formatCount } from "./units.js";
import { button } from "./widgets.js";

/** @import { Unit } from "./units.js" */

/** @typedef {string | number | null} Cell Null is unknown, or not for this row. */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} [sortName] What the address calls it, if its title varies.
 * @property {Unit | "text"} type
 * @property {boolean} [isChange] Its sign is shown.
 */

/**
 * @typedef {object} Row
 * @property {Cell[]} cells One for each column, or a single one across them all.
 * @property {() => Row[]} [children] Called once, when the row first opens.
 * @property {boolean} [open] From the start.
 * @property {number} [limit] How many of its children are shown at first, if fewer than usual.
 * @property {boolean} [isRest] It stands for what is not listed, and stays last.
 * @property {boolean} [isPart] Its shares are of the row at the top of its tree.
 * @property {boolean} [isStep] One of a sequence, which sorting leaves in order.
 * @property {string} [tag] A word or two before its name.
 * @property {[text: string, view: import("./address.js").Changes]} [link] After its name.
 */

/**
 * A row in the table, or else the line that offers more of its parent's.
 * @typedef {object} Line
 * @property {Row} row
 * @property {Line | null} parent
 * @property {number} level From 1.
 * @property {boolean} open
 * @property {number} limit How many of its children are shown.
 * @property {boolean} [offersMore]
 * @property {Line[]} [children]
 * @property {HTMLTableRowElement} [element]
 */

const ROWS_AT_ONCE = 50; // Each takes half a millisecond, and a key must answer at once.
const ROWS_IN_A_PAGE = 15;
const LEAST_WIDTH_PX = { text: 260, number: 84 };

/**
 * @param {Row} row
 * @param {Line | null} parent
 * @returns {Line}
 */
function newLine(row, parent) {
  const level = parent ? parent.level + 1 : 0;
  return { row, parent, level, open: !!row.open, limit: row.limit ?? ROWS_AT_ONCE };
}

/** @param {Line} line */
function linesBelow(line) {
  return (line.children ??= (line.row.children?.() ?? []).map((row) => newLine(row, line)));
}

/** @param {Column} column */
const sortNameOf = ({ title, sortName }) => sortName ?? title;

export class TreeTable {
  /**
   * @param {string} label
   * @param {Column[]} columns
   * @param {Row[]} rows
   * @param {number} [sortedBy] A column. Without one, the rows stay in their order.
   */
  constructor(label, columns, rows, sortedBy = -1) {
    this.columns = columns;
    this.sortedBy = sortedBy;
    this.descending = true;
    this.sortKey = `sort.${label.toLowerCase().replace(/\W+/g, "-")}`;
    this.root = newLine({ cells: [], children: () => rows }, null);
    this.nests = rows.some((row) => row.children);
    /** @type {Line[]} */
    this.shown = [];
    /** @type {Line | undefined} */
    this.current = undefined;

    this.headers = columns.map((column, index) => this.buildHeader(column, index));
    this.body = el("tbody");
    const head = el("thead", {}, el("tr", { role: "row" }, ...this.headers));
    const table = el("table", { role: "treegrid", "aria-label": label }, head, this.body);
    this.element = el("div", { class: "card table" }, table);
    this.element.classList.toggle("nested", this.nests);
    this.bindKeys();
    this.fitWindow();
    onWidth(this.element, () => this.fitWindow());
    follow(this.element, [this.sortKey], () => {
      const [, sign, name] = viewed(this.sortKey).match(/^(-?)(.*)/) ?? [];
      const index = columns.findIndex((column) => sortNameOf(column) === name);
      this.sortedBy = index < 0 ? sortedBy : index;
      this.descending = index < 0 || !!sign;
      this.draw();
    });
  }

  /** Where the columns do not fit side by side, a row's figures go under its name. */
  fitWindow() {
    const needed = sumOf(this.columns, (column) => LEAST_WIDTH_PX[columnClass(column)]);
    this.element.classList.toggle("stacked", innerWidth < needed);
  }

  /**
   * @param {Column} column
   * @param {number} index
   */
  buildHeader(column, index) {
    const sorter = button(column.title, () => {
      const descends = index === this.sortedBy ? !this.descending : column.type !== "text";
      changeView({ [this.sortKey]: (descends ? "-" : "") + sortNameOf(column) });
    });
    return el("th", { role: "columnheader", class: columnClass(column) }, sorter);
  }

  bindKeys() {
    const step = (/** @type {number} */ by) => () => {
      const index = this.shown.findIndex((line) => line === this.current) + by;
      this.focus(this.shown[clamped(index, 0, this.shown.length - 1)]);
    };
    const toggle = () => this.current && this.toggle(this.current);
    const enter = () => {
      const link = this.current?.element?.querySelector("a");
      if (link && (link === document.activeElement || !this.current?.row.children)) link.click();
      else toggle();
    };
    onKeys(this.body, {
      ArrowDown: step(1),
      ArrowUp: step(-1),
      PageDown: step(ROWS_IN_A_PAGE),
      PageUp: step(-ROWS_IN_A_PAGE),
      End: step(Infinity),
      Home: step(-Infinity),
      ArrowRight: () => (this.current?.open ? step(1)() : toggle()),
      ArrowLeft: () => (this.current?.open ? toggle() : this.focus(this.current?.parent)),
      Enter: enter,
      " ": toggle,
    });
  }

  /** @param {Line | null | undefined} line */
  focus(line) {
    line?.element?.focus();
  }

  /** @param {Line} line */
  toggle(line) {
    const position = this.shown.indexOf(line);
    if (line.offersMore && line.parent) line.parent.limit += ROWS_AT_ONCE;
    else if (line.open) line.open = false;
    else this.openChain(line);
    this.draw();
    this.focus(this.shown[position]);
  }

  /**
   * Opens a line, and goes on for as long as there is nothing to choose from.
   * @param {Line} first
   */
  openChain(first) {
    let lines = [first];
    for (let count = 0; count < ROWS_IN_A_PAGE; count++) {
      if (lines.length !== 1 || !lines[0].row.children) return;
      lines[0].open = true;
      lines = linesBelow(lines[0]);
    }
  }

  /**
   * @param {Row} a
   * @param {Row} b
   */
  compare(a, b) {
    if (this.sortedBy < 0 || a.isStep || b.isStep) return 0;
    const [left, right] = [a, b].map((row) => row.cells[this.sortedBy] ?? null);
    if (!a.isRest !== !b.isRest) return a.isRest ? 1 : -1;
    if (left === right) return 0;
    if (left === null || right === null) return left === null ? 1 : -1;
    return left < right === this.descending ? 1 : -1;
  }

  /** @param {Line} parent */
  shownBelow(parent) {
    const all = [...linesBelow(parent)].sort((a, b) => this.compare(a.row, b.row));
    const left = all.filter((line) => !line.row.isRest).length - parent.limit;
    if (left <= 0) return all;
    const cells = [`Show more (${formatCount(left)} left)`];
    const more = { ...newLine({ cells }, parent), offersMore: true };
    const rest = all.slice(parent.limit).filter((line) => line.row.isRest);
    return [...all.slice(0, parent.limit), more, ...rest];
  }

  draw() {
    this.shown = [];
    const pending = this.shownBelow(this.root).reverse();
    for (let line; (line = pending.pop()); ) {
      this.shown.push(line);
      if (line.open) pending.push(...this.shownBelow(line).reverse());
    }
    this.placeRows(this.shown.map((line) => (line.element ??= this.buildLine(line))));
    for (const { row, element, open } of this.shown) {
      if (row.children && element) element.ariaExpanded = String(open);
    }
    // Each change of this restyles every row, so it goes in steps.
    const levels = maxOf(this.shown, (line) => line.level) | 7;
    this.element.style.setProperty("--levels", String(levels));
    this.headers.forEach((header, index) => {
      const order = this.descending ? "descending" : "ascending";
      header.ariaSort = index === this.sortedBy ? order : null;
    });
    if (!this.current?.element?.isConnected) this.makeCurrent(this.shown[0]);
  }

  /**
   * Leaves alone the rows that stay, which need no new layout then.
   * @param {Element[]} rows
   */
  placeRows(rows) {
    const staying = new Set(rows);
    for (const row of [...this.body.rows]) if (!staying.has(row)) row.remove();
    let next = this.body.firstElementChild;
    for (const row of rows) {
      if (row === next) next = row.nextElementSibling;
      else this.body.insertBefore(row, next);
    }
  }

  /** @param {Line | undefined} line */
  makeCurrent(line) {
    const [left, entered] = [this.current, line].map((at) => at?.element?.querySelector("a"));
    if (left) left.tabIndex = -1;
    if (entered) entered.tabIndex = 0;
    if (line?.element) moveTabStop(this.current?.element, line.element);
    this.current = line;
  }

  /** @param {Line} line */
  buildLine(line) {
    const { row } = line;
    const cells = buildCells(row, this.columns);
    if (this.nests) cells[0].prepend(el("span", { class: "twisty", "aria-hidden": true }));
    const element = el("tr", { role: "row", tabindex: -1, "aria-level": line.level }, ...cells);
    element.classList.toggle("rest", !!row.isRest);
    element.classList.toggle("part", !!row.isPart);
    element.classList.toggle("more", !!line.offersMore);
    element.style.setProperty("--level", String(line.level - 1));
    element.addEventListener("focusin", () => this.makeCurrent(line));
    element.addEventListener("click", () => {
      // Dragging over a name to copy it also ends in a click.
      if (getSelection()?.isCollapsed !== false) this.toggle(line);
    });
    return element;
  }
}
