// The small pieces that every part of the page is made of.
import { el } from "./dom.js";
import { labelOf, sourceOf } from "./report.js";

/** @import { Content } from "./dom.js" */

const BETWEEN_PARTS = /(?<=[a-z>]{2}\.)|(?<=\w)(?=[(<])/;

/** @param {string} name As logged. */
function sourceTag(name) {
  const source = sourceOf(name);
  return source && el("span", { class: "source", title: source.whole }, ` (${source.short})`);
}

/**
 * A name that wraps between its parts.
 * @param {string} name As logged.
 */
export function longName(name) {
  const pieces = labelOf(name).split(BETWEEN_PARTS).flatMap((piece) => [piece, el("wbr")]);
  return el("span", { class: "name", title: name }, ...pieces.slice(0, -1), sourceTag(name));
}

/**
 * A name in a sentence.
 * @param {string} name
 */
export function shortName(name) {
  return el("code", { title: name }, labelOf(name), sourceTag(name));
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
export function section(title, ...content) {
  return el("section", {}, el("h2", {}, title), ...content);
}

/** @param {string} message One of the library's, which start in lower case. */
export function asSentence(message) {
  return `${message.charAt(0).toUpperCase()}${message.slice(1).replace(/\.$/, "")}.`;
}

/** @param {string} text One of the library's, which are written for a terminal. */
export function typeset(text) {
  return text.replaceAll(" -> ", " → ").replaceAll(" <- ", " ← ").replace(/(?<=\d )us\b/g, "µs");
}

/** @param {string} why */
export function emptyCard(why) {
  return el("p", { class: "card empty", role: "status" }, why);
}

/** @param {Content[]} content */
export function note(...content) {
  return el("p", { class: "note" }, ...content);
}

/** @param {[key: string, meaning: string][]} keys */
export function keyHints(keys) {
  const hints = keys.map(([key, meaning]) => el("span", {}, el("kbd", {}, key), ` ${meaning}`));
  return el("p", { class: "note keys" }, ...hints);
}

/** @param {[kind: string, meaning: string][]} entries Each kind is a class with a colour. */
export function legend(entries) {
  const items = entries.map(([kind, meaning]) => el("li", {}, el("i", { class: kind }), meaning));
  return el("ul", { class: "legend" }, ...items);
}

/** @typedef {{ label: string, value: string, detail?: string }} Figure */

/** @param {Figure[]} figures */
export function figureRow(figures) {
  const tiles = figures.map(({ label, value, detail }) =>
    el(
      "div",
      {},
      el("dt", {}, label),
      el("dd", {}, el("b", {}, value), !!detail && el("span", {}, detail)),
    ),
  );
  return el("dl", { class: "figures" }, ...tiles);
}

/**
 * @param {string} label
 * @param {() => void} action
 */
export function button(label, action) {
  const element = el("button", { type: "button" }, label);
  element.addEventListener("click", action);
  return element;
}
