// Which names a search finds.
import { labelOf, report } from "./report.js";

/** @typedef {(name: string) => boolean} Matcher It takes a name as logged. */

/**
 * One spelling for "Shop.Cart/Line:Add", "Shop.Cart+Line::Add" and "shop.cart.line.add".
 * @param {string} text
 */
function commonSpelling(text) {
  return text.toLowerCase().replace(/`\d+|\s+/g, "").replace(/::?|[/+]/g, ".");
}

/**
 * A name without parameters and type arguments. A compiler's "<Main>b__0" has neither.
 * @param {string} name
 */
function classAndMember(name) {
  let [kept, depth] = ["", 0];
  for (const piece of name.split(/([<>])/)) {
    if (piece === "<" && (depth || /\w$/.test(kept))) depth++;
    else if (!depth) kept += piece;
    else if (piece === ">") depth--;
  }
  return kept;
}

/** @type {Map<string, string>} */
const searchedTexts = new Map();

/** @param {string} name */
function searchedText(name) {
  let text = searchedTexts.get(name);
  if (text === undefined) {
    const logged = name.replace(/^\(wrapper [^)]*\)| ?\(.*/g, "");
    const label = labelOf(name).replace(/(\S)\([^)]*\)?/, "$1");
    text = [logged, label].map((form) => commonSpelling(classAndMember(form))).join("\n");
    searchedTexts.set(name, text);
  }
  return text;
}

/** Spares the first letter of a search the work of spelling every name. */
export function prepareSearch() {
  for (const [name] of report.names) searchedText(name);
}

/**
 * The search that finds one name and no other.
 * @param {string} name
 */
export const exactSearch = (name) => `"${labelOf(name)}"`;

/**
 * Null if nothing was typed. Parameters and type arguments count only if some were typed.
 * @param {string} typed
 * @returns {Matcher | null}
 */
export function matcher(typed) {
  const [, quoted] = typed.trim().match(/^"(.+)"$/s) ?? [];
  if (quoted) return (name) => name === quoted || labelOf(name) === quoted;
  // A name that is copied from a table may come with its source line or a remark.
  const wanted = commonSpelling(typed.replace(/^\s*"| \((recursive|[^()]*:\d+)\)/g, ""));
  if (!wanted) return null;
  if (!/[(<]/.test(wanted)) return (name) => searchedText(name).includes(wanted);
  const holds = (/** @type {string} */ form) => commonSpelling(form).includes(wanted);
  /** @type {Map<string, boolean>} */
  const known = new Map();
  return (name) => {
    if (!known.has(name)) known.set(name, holds(name) || holds(labelOf(name)));
    return !!known.get(name);
  };
}
