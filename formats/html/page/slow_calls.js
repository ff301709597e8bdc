// The methods whose worst calls stand out, and their slowest calls. Each call selects its range.
import { analysisOf, analysisSection, entriesOf, reasonWithout } from "./analysis.js";
import { follow, viewed } from "./address.js";
import { el, fill } from "./dom.js";
import { dropDown, findingRow } from "./fields.js";
import { missing } from "./missing.js";
import { NOTHING_CHOSEN, findMetric } from "./profile.js";
import { labelOf, report } from "./report.js";
import { exactSearch } from "./search.js";
import { rangeAround, rangeKeys } from "./steps.js";
import { formatRound, formatTime } from "./units.js";
import { emptyCard, note, section, typeset } from "./widgets.js";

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
  return { tab: "flame", ...NOTHING_CHOSEN, ...range, thread: String(call.thread), metric, search };
}

/**
 * A method's slowest calls, each with the rows under it.
 * @param {string} method
 */
export function slowCallsOf(method) {
  return entriesOf(`method=${method}`).filter(({ top }) => top.kind === "call");
}

/** @param {string} method */
function callList(method) {
  const items = slowCallsOf(method).map(({ top: call, below }) => {
    const told = below
      .filter((row) => row.kind !== "filters")
      .map((row) => `${row.excess_ns ? `+${formatTime(Number(row.excess_ns))} ` : ""}${row.label}`);
    const filters = below.find((row) => row.kind === "filters");
    const story = `${[call.label, ...told].join("; ")}. `;
    const sentence = [typeset(story), el("code", {}, String(filters?.name))];
    const length = formatTime(Number(call.total_ns));
    return findingRow(length, sentence, "Select", viewOfCall(method, call));
  });
  const spread = analysisOf(`method=${method}`)?.rows.find((row) => row.kind === "percentiles");
  const list = el("ul", { class: "card findings calls" }, ...items);
  return [list, note(typeset(`All its calls: ${spread?.name}.`))];
}

export function slowCallsPanel() {
  const list = analysisOf("slowest");
  if (!list) return [missing("calls", reasonWithout("slowest"))];
  const methods = entriesOf("slowest").map(({ top }) => String(top.method));
  if (!methods.length) return [emptyCard(`${list.title}.`)];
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
        `A call selects its thread and the steps of ${formatRound(report.timeline.step, "time")} `,
        "that it touches, which can hold other calls too. ",
        "To see it alone, convert with its filters.",
      ),
    ),
  ];
}
