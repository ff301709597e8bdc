// The call tree as a table: top-down from the threads, or bottom-up from each method.
import { follow, viewed } from "./address.js";
import { bottomUpRows } from "./bottom_up.js";
import { el, fill, focusFirstRow } from "./dom.js";
import { searchBox, segmented } from "./fields.js";
import { chosenMeasures } from "./measures.js";
import { missing } from "./missing.js";
import { CHOICE_KEYS, choiceFields, chosen, foldingNote, metrics } from "./profile.js";
import { nameAt } from "./report.js";
import { matcher } from "./search.js";
import { topDownRows } from "./top_down.js";
import { TreeTable } from "./tree_table.js";
import { counted } from "./units.js";
import { emptyCard, keyHints, note } from "./widgets.js";

/** Null if nothing is searched for. */
function foundMethods() {
  const { metric, scope } = chosen();
  const matches = matcher(viewed("search"));
  return matches && scope.methods.slice(1).filter((m) => metric.total(m) && matches(nameAt(m[1])));
}

function callTable() {
  const { scope } = chosen();
  const [measures, found] = [chosenMeasures(), foundMethods()];
  const isBottomUp = viewed("direction") === "up";
  const rows = (isBottomUp ? bottomUpRows : topDownRows)(measures, found);
  const unlisted = isBottomUp || found ? scope.method_count - scope.methods.length : 0;
  const leftOut = unlisted > 0 && note(`The ${counted(unlisted, "smallest method")} are left out.`);
  if (!rows.length) {
    const why = found ? "No method matches." : "This metric has no cost here.";
    return [emptyCard(why), leftOut];
  }
  if (found?.length === 1) rows[0].open = !!rows[0].children;
  const meaning = isBottomUp
    ? "A method opens into its callers, and their shares are of that method."
    : "A method opens into its callees, with all its call paths merged.";
  const count = found && `${counted(found.length, "method")} found. `;
  /** @type {import("./tree_table.js").Column[]} */
  const columns = [{ title: "Method", type: "text" }, ...measures];
  return [
    (isBottomUp || found) && el("p", { class: "note caption", role: "status" }, count, meaning),
    new TreeTable("Call tree", columns, rows, isBottomUp ? 3 : 1).element,
    (isBottomUp || found) &&
      note("Recursion counts once in a row's total, so a recursive caller overlaps the others."),
    leftOut,
    foldingNote(scope),
  ];
}

export function callTreePanel() {
  if (!metrics.length) return [missing("stacks")];
  const view = el("div");
  follow(view, [...CHOICE_KEYS, "direction", "search"], () => fill(view, ...callTable()));
  const direction = segmented("Direction", "direction", [
    ["", "Top-down"],
    ["up", "Bottom-up"],
  ]);
  const search = searchBox("Search methods", "search", () => focusFirstRow(view));
  return [
    el("div", { class: "toolbar" }, ...choiceFields(), direction, search),
    view,
    keyHints([
      ["↑ ↓", "move"],
      ["→", "opens"],
      ["←", "closes"],
      ["Enter", "or a click on a heading sorts"],
      ["/", "searches"],
    ]),
  ];
}
