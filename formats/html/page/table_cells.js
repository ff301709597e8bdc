// One row of a table, as elements.
import { el } from "./dom.js";
import { linkTo } from "./fields.js";
import { formatCount, formatValue } from "./units.js";
import { longName } from "./widgets.js";

/** @import { Cell, Column, Row } from "./tree_table.js" */

/** @param {Column} column */
export const columnClass = ({ type }) => (type === "text" ? "text" : "number");

/**
 * @param {Cell} cell
 * @param {Column} column
 */
function cellContent(cell, { type, isChange }) {
  if (cell === null) return null;
  if (typeof cell === "string" || type === "text") return longName(String(cell));
  if (cell === 0 && type !== "share") return el("span", { class: "aside" }, "0");
  const text = formatValue(cell, type, isChange);
  if (type === "count") return text;
  if (type !== "share") {
    return el("span", { title: `${formatCount(cell)} ${type === "time" ? "ns" : "bytes"}` }, text);
  }
  const bar = el("span", { class: "share" }, text);
  bar.style.setProperty("--share", String(Math.min(cell, 1)));
  return bar;
}

/**
 * @param {Row} row
 * @param {Column[]} columns
 */
export function buildCells(row, columns) {
  const cells = row.cells.map((cell, at) =>
    el("td", { role: "gridcell", class: columnClass(columns[at]) }, cellContent(cell, columns[at])),
  );
  if (cells.length === 1) cells[0].colSpan = columns.length;
  if (row.tag) cells[0].prepend(el("span", { class: "tag" }, row.tag), " ");
  if (row.link) {
    const link = linkTo(row.link[1], row.link[0]);
    link.tabIndex = -1;
    cells[0].append(link);
  }
  return cells;
}
