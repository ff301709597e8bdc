// The state of the whole view, kept in the address: #tree?metric=calls&search=Parser
// Anyone may have typed it, so whoever reads a key falls back on a default for a strange value.

/** @typedef {Record<string, string>} Changes By key. An empty value stands for the default. */

/** Browsers refuse to rewrite the address very often. */
const REWRITE_DELAY_MS = 350;

function readAddress() {
  const [tab, ...query] = location.hash.slice(1).split("?");
  const entries = new URLSearchParams(query.join("?"));
  entries.set("tab", tab);
  return entries;
}

let viewEntries = readAddress();
/** The keys that the last step of the history changed, if it can be continued. */
let continuedKeys = "";
let pendingRewrite = 0;

/** @type {Set<{ element: Element, update: () => void }>} An outer one precedes those in it. */
const followers = new Set();

/**
 * Empty for the default.
 * @param {string} key
 */
export function viewed(key) {
  return viewEntries.get(key) ?? "";
}

/**
 * The whole view's, as some changes would leave it.
 * @param {Changes} changes
 */
export function addressOf(changes) {
  const { tab, ...others } = { ...Object.fromEntries(viewEntries), ...changes };
  const query = String(new URLSearchParams(Object.entries(others).filter(([, value]) => value)));
  return `#${tab}${query && "?"}${query}`;
}

const wholeAddress = () => new URL(addressOf({}), location.href);

function updateFollowers() {
  for (const follower of [...followers]) {
    if (!follower.element.isConnected) followers.delete(follower);
    else if (!follower.element.closest("[hidden]")) follower.update();
  }
}

/**
 * Draws now, and again when one of the keys has changed and the element is not hidden.
 * @param {Element} element It is followed until it leaves the page.
 * @param {string[]} keys
 * @param {() => void} draw
 */
export function follow(element, keys, draw) {
  let drawn = "";
  function update() {
    const wanted = JSON.stringify(keys.map(viewed));
    if (wanted === drawn) return;
    drawn = wanted;
    draw();
  }
  followers.add({ element, update });
  update();
}

function rewriteAddress() {
  clearTimeout(pendingRewrite);
  pendingRewrite = 0;
  history.replaceState(null, "", wholeAddress());
}

/**
 * Takes one step, which the browser's Back undoes.
 * @param {Changes} changes
 * @param {boolean} [isGradual] As when typing: such changes of the same keys make one step.
 */
export function changeView(changes, isGradual = false) {
  if (Object.entries(changes).every(([key, value]) => viewed(key) === value)) return;
  const keys = isGradual ? Object.keys(changes).join() : "";
  const continues = isGradual && keys === continuedKeys;
  continuedKeys = keys;
  if (pendingRewrite && !continues) rewriteAddress();
  for (const [key, value] of Object.entries(changes)) viewEntries.set(key, value);
  if (continues) pendingRewrite ||= setTimeout(rewriteAddress, REWRITE_DELAY_MS);
  else history.pushState(null, "", wholeAddress());
  updateFollowers();
}

// "hashchange" comes later, and a pending rewrite could undo the user's step before it.
addEventListener("popstate", () => {
  clearTimeout(pendingRewrite);
  [viewEntries, continuedKeys, pendingRewrite] = [readAddress(), "", 0];
  updateFollowers();
});
