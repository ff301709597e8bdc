// Builds elements. Strings only ever become text nodes, so no name can be markup.

/** @typedef {Node | string | null | false} Content */
/** @typedef {Record<string, string | number | boolean | null>} Attributes */

/**
 * Spells out the characters that would hide or reorder a name.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes Those that are null are left out.
 * @param {Content[]} content
 */
function furnish(element, attributes, content) {
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== null) element.setAttribute(key, printable(String(value)));
  }
  for (const part of content) {
    if (part) element.append(typeof part === "string" ? printable(part) : part);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Content[]} content
 */
export function el(tag, attributes = {}, ...content) {
  return furnish(document.createElement(tag), attributes, content);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes, ...content) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/**
 * @param {Element} element
 * @param {Content[]} content
 */
export function fill(element, ...content) {
  element.replaceChildren();
  furnish(element, {}, content);
}

/** @param {string} id An element of index.html. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Gives keys their meaning inside an element. The browser keeps its own shortcuts.
 * @param {HTMLElement} element
 * @param {Record<string, () => void>} actions By KeyboardEvent.key.
 */
export function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
}

/**
 * Calls draw() once the element is laid out, and whenever its width changes.
 * @param {HTMLElement} element
 * @param {() => void} draw
 */
export function onWidth(element, draw) {
  let drawnWidth = 0;
  new ResizeObserver(() => {
    if (!element.clientWidth || element.clientWidth === drawnWidth) return;
    drawnWidth = element.clientWidth;
    // Drawing changes the height, which an observer must not do itself.
    requestAnimationFrame(draw);
  }).observe(element);
}

/**
 * Makes one of a group the only one that the Tab key stops at.
 * @param {HTMLElement | undefined} previous
 * @param {HTMLElement} next
 */
export function moveTabStop(previous, next) {
  if (previous) previous.tabIndex = -1;
  next.tabIndex = 0;
}

/** @param {Element} view It may hold a table. */
export function focusFirstRow(view) {
  view.querySelector("tbody")?.rows[0].focus();
}
