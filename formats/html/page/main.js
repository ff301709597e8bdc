// The page's heading and its tabs.
import { changeView, follow, viewed } from "./address.js";
import { allocationsPanel } from "./allocations.js";
import { analysisPanel } from "./analysis.js";
import { underTimeAxis } from "./axis.js";
import { callTreePanel } from "./call_tree.js";
import { byId, el, fill, onKeys } from "./dom.js";
import { flamePanel } from "./flame.js";
import { heapPanel } from "./heap.js";
import { notices } from "./notices.js";
import { headline, overviewPanel } from "./overview.js";
import { report } from "./report.js";
import { slowCallsPanel } from "./slow_calls.js";

/** @import { Content } from "./dom.js" */

/** @type {[id: string, title: string, build: () => Content[]][]} */
const PARTS = [
  ["overview", "Overview", overviewPanel],
  ["flame", "Flame graph", () => underTimeAxis(flamePanel(), true)],
  ["tree", "Call tree", () => underTimeAxis(callTreePanel(), true)],
  ["allocations", "Allocations", () => underTimeAxis(allocationsPanel(), false)],
  ["slow", "Slow calls", slowCallsPanel],
  ["heap", "Heap", heapPanel],
  ["leaks", "Leaks", () => analysisPanel("leaks", "heapshots")],
  ["exceptions", "Exceptions", () => analysisPanel("exceptions", "exceptions")],
  ["locks", "Locks", () => analysisPanel("locks", "locks")],
];

const tabs = PARTS.map(([id, title]) =>
  el("button", { role: "tab", id: `${id}-tab`, "aria-controls": `${id}-panel` }, title),
);
const panels = PARTS.map(([id]) =>
  el("div", { role: "tabpanel", id: `${id}-panel`, "aria-labelledby": `${id}-tab`, tabindex: 0 }),
);
const scrolledTo = PARTS.map(() => 0);
let openPart = -1;

function showAddressedPart() {
  const part = Math.max(0, PARTS.findIndex(([id]) => id === viewed("tab")));
  if (part === openPart) return;
  const losesFocus = panels[openPart]?.contains(document.activeElement);
  if (openPart >= 0) scrolledTo[openPart] = scrollY;
  openPart = part;
  tabs.forEach((tab, index) => {
    tab.ariaSelected = String(index === part);
    tab.tabIndex = index === part ? 0 : -1;
    panels[index].hidden = index !== part;
  });
  if (!panels[part].firstChild) fill(panels[part], ...notices(), ...PARTS[part][2]());
  scrollTo(0, scrolledTo[part]);
  if (losesFocus) tabs[part].focus({ preventScroll: true });
}

/** @param {number} part It wraps around. */
function goToPart(part) {
  const index = (part + PARTS.length) % PARTS.length;
  changeView({ tab: PARTS[index][0] });
  tabs[index].focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function focusSearchOnSlash(event) {
  const search = panels[openPart].querySelector("input[type=search]");
  if (event.key !== "/" || !(search instanceof HTMLInputElement) || event.target === search) return;
  event.preventDefault();
  search.focus();
  search.select();
}

function startPage() {
  const { program } = report.summary;
  if (program) {
    document.title = `${program} – Mono profile`;
    fill(byId("program"), program);
  }
  fill(byId("subtitle"), headline());
  fill(byId("tabs"), ...tabs);
  fill(byId("panels"), ...panels);
  tabs.forEach((tab, index) => tab.addEventListener("click", () => goToPart(index)));
  onKeys(byId("tabs"), {
    ArrowLeft: () => goToPart(openPart - 1),
    ArrowRight: () => goToPart(openPart + 1),
    Home: () => goToPart(0),
    End: () => goToPart(-1),
  });
  addEventListener("keydown", focusSearchOnSlash);
  history.scrollRestoration = "manual";
  follow(byId("tabs"), ["tab"], showAddressedPart);
}

startPage();
