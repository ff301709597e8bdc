// The methods whose worst calls stand out, and their slowest calls. Each call selects its range.
import { analysisOf, analysisSection, reasonWithout } from "./analysis.js";
import { follow, viewed } from "./address.js";
import { el, fill } from "./dom.js";
import { dropDown, linkTo } from "./fields.js";
import { missing } from "./missing.js";
import { findMetric } from "./profile.js";
import { labelOf, report } from "./report.js";
import { exactSearch } from "./search.js";
import { rangeAround, rangeKeys } from "./steps.js";
import { formatTime } from "./units.js";
import { note, section } from "./widgets.js";

/** @import { AnalysisRow } from "./analysis.js" */

/**
 * The view of one call, as near as the steps allow.
 * @param {string} method
 * @param {AnalysisRow} call
 */
function viewOfCall(method, call) {
  const range = rangeKeys(rangeAround(Number(call.start_ns), Number(call.end_ns)));
  const metric = findMetric("time")?.key ?? "";
  const search = exactSearch(method);
  return { tab: "flame", ...range, thread: String(call.thread), metric, zoom: "", search };
}

/**
 * A method's slowest calls, each with the rows under it.
 * @param {string} method
 */
export function slowCallsOf(method) {
  /** @type {{ call: AnalysisRow, below: AnalysisRow[] }[]} */
  const calls = [];
  for (const row of analysisOf(`method=${method}`)?.rows ?? []) {
    if (row.kind === "call") calls.push({ call: row, below: [] });
    else calls.at(-1)?.below.push(row);
  }
  return calls;
}

/** @param {string} method */
function callList(method) {
  const items = slowCallsOf(method).map(({ call, below }) => {
    const causes = below.filter((row) => row.kind === "cause");
    const told = causes.map((row) => `+${formatTime(Number(row.excess_ns))} ${row.label}`);
    const filters = below.find((row) => row.kind === "filters");
    return el(
      "li",
      {},
      el("h3", {}, formatTime(Number(call.total_ns))),
      el("p", {}, [call.label, ...told].join("; "), ". ", el("code", {}, String(filters?.name))),
      linkTo(viewOfCall(method, call), "Select", el("span", { "aria-hidden": true }, " →")),
    );
  });
  const spread = analysisOf(`method=${method}`)?.rows.find((row) => row.kind === "percentiles");
  const list = el("ul", { class: "card findings calls" }, ...items);
  return [list, note(`All its calls: ${spread?.name}.`)];
}

export function slowCallsPanel() {
  const list = analysisOf("slowest");
  if (!list) return [missing("calls", reasonWithout("slowest"))];
  const methods = list.rows.flatMap((row) => (row.depth ? [] : [String(row.method)]));
  if (!methods.length) return [el("p", { class: "card empty" }, `${list.title}.`)];
  const calls = el("div");
  follow(calls, ["slow"], () =>
    fill(calls, ...callList(methods.includes(viewed("slow")) ? viewed("slow") : methods[0])),
  );
  const choice = dropDown("Method", "slow", methods.map((name) => [name, labelOf(name)]));
  return [
    analysisSection({ ...list, notes: [] }, true),
    section(
      "The slowest calls, and their excess over the median",
      el("div", { class: "toolbar" }, choice),
      calls,
      note(
        `A call selects its thread and the steps of ${formatTime(report.timeline.step)} that it `,
        "touches, which can hold other calls too. To see it alone, convert with its filters.",
      ),
    ),
  ];
}
