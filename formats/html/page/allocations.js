// What was allocated, by type and by stack.
import { follow, viewed } from "./address.js";
import { el, fill, focusFirstRow } from "./dom.js";
import { dropDown, searchBox, segmented } from "./fields.js";
import { groupBy, sumOf } from "./lists.js";
import { missing } from "./missing.js";
import { NARROWING_KEYS, narrowedAllocations, ownCodeSwitch } from "./narrowed.js";
import { labelOf, nameAt, report } from "./report.js";
import { matcher } from "./search.js";
import { TreeTable } from "./tree_table.js";
import { counted, formatBytes, formatCount } from "./units.js";
import { emptyCard, figureRow, note } from "./widgets.js";

/** @import { AllocationStack } from "./report.js" */
/** @import { Column, Row } from "./tree_table.js" */
/** @typedef {{ bytes: number, objects: number }} Amount */
/** @typedef {(type: number, site?: number) => boolean} Filter It takes indexes of names. */

const NO_STACK = "[no stack recorded]";

/** @type {Column[]} */
const AMOUNT_COLUMNS = [
  { title: "Bytes", type: "bytes" },
  { title: "Share", type: "share" },
  { title: "Objects", type: "count" },
  { title: "Average", type: "bytes" },
];

const shownAllocations = () => narrowedAllocations(report.allocations);

/** @param {Amount} amount */
function amountCells({ bytes, objects }) {
  return [bytes, bytes / (shownAllocations().bytes || 1), objects, Math.round(bytes / objects)];
}

/** @param {Amount[]} amounts */
function addUp(amounts) {
  return { bytes: sumOf(amounts, (a) => a.bytes), objects: sumOf(amounts, (a) => a.objects) };
}

/**
 * A row for what the parts leave of the whole, if they leave anything.
 * @param {(string | null)[]} labels
 * @param {Amount} whole
 * @param {Amount[]} parts
 * @returns {Row[]}
 */
function restRows(labels, whole, parts) {
  const listed = addUp(parts);
  const rest = { bytes: whole.bytes - listed.bytes, objects: whole.objects - listed.objects };
  return rest.objects > 0 ? [{ cells: [...labels, ...amountCells(rest)], isRest: true }] : [];
}

/**
 * Splits stacks by their frame at one level, counted from the inside.
 * @param {AllocationStack[]} stacks
 * @param {number} level
 * @returns {Row[]}
 */
function frameRows(stacks, level) {
  return [...groupBy(stacks, (stack) => stack.frames.at(level))].map(([frame, group]) => {
    const unnamed = level ? "[no further caller listed]" : NO_STACK;
    const goesOn = group.some((stack) => stack.frames.length > level + 1);
    return {
      cells: [frame === undefined ? unnamed : nameAt(frame), ...amountCells(addUp(group))],
      children: goesOn ? () => frameRows(group, level + 1) : undefined,
      tag: frame === undefined ? undefined : level ? "from" : "in",
    };
  });
}

const listedTypes = report.allocations.types.map(({ type }) => nameAt(type));
const pickedType = () => listedTypes.find((type) => labelOf(type) === viewed("type"));

/**
 * Of the type that is picked and of the search, which looks only at the names in a row.
 * @returns {Filter | null}
 */
function chosenFilter() {
  const [picked, matches] = [pickedType(), matcher(viewed("find"))];
  if (!picked && !matches) return null;
  return (type, site = type) =>
    (!picked || nameAt(type) === picked) && (!matches || [type, site].map(nameAt).some(matches));
}

function typeField() {
  const heaviest = [...report.allocations.types].sort((a, b) => b.bytes - a.bytes);
  const types = new Set(heaviest.map(({ type }) => labelOf(nameAt(type))));
  return dropDown("Type", "type", ["", ...types].map((type) => [type, type || "All types"]));
}

/** @param {Filter | null} wanted */
function tableByType(wanted) {
  const allocations = shownAllocations();
  const stacksByType = groupBy(allocations.stacks, (stack) => stack.type);
  const types = allocations.types.filter((entry) => !wanted || wanted(entry.type));
  /** @type {Row[]} */
  const rows = types.map((entry) => {
    const stacks = stacksByType.get(entry.type) ?? [];
    return {
      cells: [nameAt(entry.type), ...amountCells(entry)],
      children: () => [...frameRows(stacks, 0), ...restRows(["[smaller stacks]"], entry, stacks)],
      open: types.length === 1,
      link: ["stacks", { group: "stack", type: labelOf(nameAt(entry.type)), find: "" }],
    };
  });
  if (!wanted) rows.push(...restRows(["[smaller types]"], allocations, types));
  /** @type {Column[]} */
  const columns = [{ title: "Type", type: "text" }, ...AMOUNT_COLUMNS];
  return rows.length > 0 && new TreeTable("Allocations by type", columns, rows, 1).element;
}

/**
 * @param {AllocationStack} stack
 * @returns {Row}
 */
function stackRow(stack) {
  const [site = NO_STACK, ...callers] = stack.frames.map(nameAt);
  const unlisted = stack.depth - stack.frames.length;
  if (unlisted) callers.push(`[${counted(unlisted, "more frame")}]`);
  const children = () => callers.map((name) => ({ cells: [name], tag: "from", isStep: true }));
  return {
    cells: [site, nameAt(stack.type), ...amountCells(stack)],
    children: callers.length ? children : undefined,
  };
}

/** @param {Filter | null} wanted */
function tableByStack(wanted) {
  const allocations = shownAllocations();
  const stacks = allocations.stacks.filter(({ type, frames }) => wanted?.(type, frames[0]) ?? true);
  const rows = stacks.map(stackRow);
  const types = allocations.types.filter(({ type }) => wanted?.(type));
  const ofTypes = wanted ? stacks.filter(({ type }) => wanted(type)) : stacks;
  rows.push(...restRows(["[smaller stacks]", null], wanted ? addUp(types) : allocations, ofTypes));
  /** @type {Column[]} */
  const columns = [
    { title: "Allocated in", type: "text" },
    { title: "Type", type: "text" },
    ...AMOUNT_COLUMNS,
  ];
  return rows.length > 0 && new TreeTable("Allocations by stack", columns, rows, 2).element;
}

export function allocationsPanel() {
  const { stacks, stack_count } = report.allocations;
  if (!report.allocations.objects) return [missing("allocations")];
  const [view, sums] = [el("div"), figureRow([])];
  const none = emptyCard("Nothing matches.");
  follow(sums, NARROWING_KEYS, () => {
    const { bytes, objects, type_count } = shownAllocations();
    const figures = figureRow([
      { label: "Allocated", value: formatBytes(bytes) },
      { label: "Objects", value: formatCount(objects) },
      { label: "Types", value: formatCount(type_count) },
    ]);
    fill(sums, ...figures.children);
  });
  follow(view, ["group", "type", "find", ...NARROWING_KEYS], () => {
    const table = viewed("group") === "stack" ? tableByStack : tableByType;
    fill(view, table(chosenFilter()) || none);
  });
  const grouping = segmented("Grouping", "group", [
    ["", "By type"],
    ["stack", "By stack"],
  ]);
  const search = searchBox("Search allocations", "find", () => focusFirstRow(view));
  return [
    sums,
    el("div", { class: "toolbar" }, grouping, typeField(), ownCodeSwitch(), search),
    view,
    stacks.length < stack_count &&
      note(
        `To keep this file small, the ${formatCount(stacks.length)} heaviest of ` +
          `${counted(stack_count, "stack")} are listed. Each type's total is still exact.`,
      ),
  ];
}
