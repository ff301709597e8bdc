// The controls and links that change the view. Each shows what the address says.
import { addressOf, changeView, follow, viewed } from "./address.js";
import { el, focusFirstRow, onKeys } from "./dom.js";
import { prepareSearch } from "./search.js";

/** @import { Content } from "./dom.js" */
/** @typedef {[value: string, title: string][]} Options The first is the default. */

/**
 * @param {string} key
 * @param {Options} options
 */
function chosenOption(key, options) {
  return Math.max(0, options.findIndex(([value]) => value === viewed(key)));
}

/**
 * @param {string} label
 * @param {string} key
 * @param {Options} options
 */
export function dropDown(label, key, options) {
  const items = options.map(([, title]) => el("option", {}, title));
  const select = el("select", { "aria-label": label }, ...items);
  follow(select, [key], () => (select.selectedIndex = chosenOption(key, options)));
  select.addEventListener("change", () => changeView({ [key]: options[select.selectedIndex][0] }));
  return el("label", { class: "field" }, el("span", {}, label), select);
}

let switchCount = 0;

/**
 * Radio buttons that look like one switch.
 * @param {string} label
 * @param {string} key
 * @param {Options} options
 */
export function segmented(label, key, options) {
  const name = `switch-${switchCount++}`;
  const segments = options.map(([value, title], index) => {
    const radio = el("input", { type: "radio", name });
    follow(radio, [key], () => (radio.checked = index === chosenOption(key, options)));
    radio.addEventListener("change", () => changeView({ [key]: value }));
    return el("label", {}, radio, el("span", {}, title));
  });
  return el("div", { class: "segmented", role: "radiogroup", "aria-label": label }, ...segments);
}

/**
 * @param {string} label
 * @param {string} key
 * @param {() => void} goToMatch
 */
export function searchBox(label, key, goToMatch) {
  const input = el("input", {
    type: "search",
    "aria-label": label,
    "aria-keyshortcuts": "/",
    placeholder: label,
    spellcheck: false,
    autocapitalize: "off",
  });
  follow(input, [key], () => (input.value = viewed(key)));
  input.addEventListener("input", () => changeView({ [key]: input.value }, true));
  input.addEventListener("focus", prepareSearch);
  onKeys(input, { Enter: goToMatch });
  return input;
}

/**
 * @param {import("./address.js").Changes} changes The rest of the view stays as it is.
 * @param {Content[]} content
 */
export function linkTo(changes, ...content) {
  const link = el("a", { href: addressOf(changes) }, ...content);
  // It may be copied, or opened in a new tab, after the rest of the view has changed.
  for (const approach of ["pointerover", "focus"]) {
    link.addEventListener(approach, () => (link.href = addressOf(changes)));
  }
  link.addEventListener("click", (event) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const panel = link.closest("[role=tabpanel]");
    changeView(changes);
    if (changes.tab) scrollTo(0, 0);
    if (panel && !link.isConnected) focusFirstRow(panel);
  });
  return link;
}

/**
 * A row of a list of findings.
 * @param {string} heading
 * @param {Content[]} sentence
 * @param {string} label Of its link.
 * @param {import("./address.js").Changes} changes
 */
export function findingRow(heading, sentence, label, changes) {
  const link = linkTo(changes, label, el("span", { "aria-hidden": true }, " →"));
  return el("li", {}, el("h3", {}, heading), el("p", {}, ...sentence), link);
}
