// What a reader must know before trusting any figure. Every tab begins with it.
import { el } from "./dom.js";
import { filterWords, hidesFrames } from "./filters.js";
import { sumOf } from "./lists.js";
import { report } from "./report.js";
import { formatBytes, formatCount } from "./units.js";
import { asSentence } from "./widgets.js";

/** @type {(title: string, ...text: import("./dom.js").Content[]) => HTMLElement} */
const notice = (title, ...text) => el("p", { class: "notice" }, el("b", {}, title), " ", ...text);

function damageNotice() {
  const { damage, was_killed } = report.summary;
  if (!damage.length) {
    const consequence = "It may have been killed or crashed, and its last events may be missing.";
    return was_killed && notice("The program did not shut down cleanly.", consequence);
  }
  const lost = sumOf(damage, ({ bytes }) => bytes);
  return notice(
    "The log is damaged.",
    ...damage.flatMap(({ cause, count }) => [
      `${asSentence(cause)} `,
      count > 1 && `There are ${formatCount(count)} such cases. `,
    ]),
    lost > 0 && `At least ${formatBytes(lost)} could not be read. `,
    "The figures cover only the rest.",
  );
}

function filterNotice() {
  const hidden = hidesFrames && " A hidden method's cost counts as its caller's own.";
  const words = el("code", {}, filterWords);
  return filterWords && notice("This report is filtered:", words, ".", hidden);
}

export function notices() {
  return [damageNotice(), filterNotice()];
}
