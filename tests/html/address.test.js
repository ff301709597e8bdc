// The address holds the view, and the browser's Back undoes one step.
import assert from "node:assert/strict";
import { eachPanel, openTab, pageTest, press, realLog, reportOf } from "./browser.js";
import { rowsOf, settle, textOf, visit } from "./browser.js";

const service = realLog("service-6.8");
const address = (page) => page.evaluate("location.href");

async function go(page, steps) {
  await page.evaluate(`new Promise((done) => {
    addEventListener("hashchange", () => done(), { once: true });
    history.go(${steps});
  })`);
  await settle(page);
}

/** Every tab's text, and the state of its controls. */
async function everything(page) {
  const states = (controls) => controls.map((control) => [control.value, control.checked]);
  const seen = [];
  for (const name of ["Call tree", "Allocations", "Flame graph"]) {
    const panel = await openTab(page, name);
    seen.push(await textOf(panel), await panel.locator("input, select").evaluateAll(states));
  }
  return seen;
}

pageTest("a copied address gives the same view", service, async (page) => {
  const panel = await openTab(page, "Allocations");
  await panel.getByRole("searchbox").fill("e");
  await panel.getByText("By stack").click();
  await panel.getByRole("button", { name: "Objects" }).click();
  await openTab(page, "Call tree");
  await panel.getByLabel("Metric").selectOption("Calls");
  await panel.getByRole("combobox", { name: "Thread" }).selectOption({ index: 7 });
  await panel.getByText("Bottom-up").click();
  await panel.getByRole("searchbox").fill("Pricing. ");
  await panel.getByRole("button", { name: "Method" }).click();
  await openTab(page, "Flame graph");
  await panel.getByRole("treeitem", { name: "Pricing.Quote" }).click();
  const link = await address(page);
  const before = await everything(page);
  assert.match(before[4], /Pricing.Quote\s+Total 50\d /);
  await visit(page, link);
  assert.deepEqual(await everything(page), before);
});

pageTest("Back undoes one step, and a tab keeps its place", service, async (page) => {
  const panel = await openTab(page, "Flame graph");
  const zoomed = () => textOf(panel.locator(".details .name"));
  const frames = (name) => panel.getByRole("treeitem", { name });
  await frames("Server.Handle").click();
  await frames("Pricing.Quote").click();
  await press(page, "/", "w", "a", "l", "k");

  await openTab(page, "Call tree");
  await panel.getByRole("searchbox").fill("e");
  await panel.locator("tbody tr").nth(49).evaluate((row) => row.click());
  const place = async () => [await page.evaluate("scrollY"), await rowsOf(panel)];
  const left = await place();
  assert.ok(left[0] > 720);
  await openTab(page, "Flame graph");
  assert.equal(await zoomed(), "Pricing.Quote");
  await go(page, -1);
  assert.deepEqual(await place(), left);

  await go(page, -2);
  assert.equal(await panel.getByRole("searchbox").inputValue(), "walk");
  await go(page, -1);
  assert.equal(await panel.getByRole("searchbox").inputValue(), "");
  assert.equal(await frames("Tree.Walk").count(), 0);
  await go(page, -1);
  assert.notEqual(await frames("Tree.Walk").count(), 0);
  assert.equal(await frames("Catalog.Load").count(), 0);
});

pageTest("Back holds, however soon after typing", service, async (page) => {
  // The page's timer falls due at the worst moment: as the address changes.
  await page.evaluate(`{
    let due = null;
    setTimeout = (action) => (due = action) && 1;
    clearTimeout = () => (due = null);
    addEventListener("popstate", () => due?.());
  }`);
  await press(page, "/", "w", "a");
  await go(page, -1);
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
  assert.match(await address(page), /#flame$/);
}, { address: "#flame" });

pageTest("an address typed over the open page's is followed", service, async (page) => {
  await page.evaluate("location.hash = 'tree?search=Parser'");
  await settle(page);
  assert.equal(await textOf(page.getByRole("tab", { selected: true })), "Call tree");
  assert.equal(await page.getByRole("searchbox").inputValue(), "Parser");
});

pageTest("a strange address gives the usual view, and stays text", service, async (page) => {
  const usual = await everything(page);
  const markup = "<img src=x onerror=alert(1)>";
  const keys = "metric thread zoom direction group type sort.call-tree from to own __proto__";
  const nonsense = keys.split(" ").map((key) => `${key}=${markup}%E0%`);
  await visit(page, `${reportOf(service)}#constructor?${nonsense.join("&")}`);
  assert.equal(await textOf(page.getByRole("tab", { selected: true })), "Overview");
  assert.deepEqual(await everything(page), usual);

  await visit(page, `${reportOf(service)}#leaks?search=${markup}&find=${markup}`);
  assert.match(await textOf(page.getByRole("tabpanel")), /^Types that grow/);
  await eachPanel(page, () => {});
  const panel = await openTab(page, "Call tree");
  assert.equal(await panel.getByRole("searchbox").inputValue(), markup);
  assert.equal(await page.locator("img").count(), 0);
});

pageTest("a copied link leads where a click does", service, async (page) => {
  const link = page.getByRole("link", { name: "Callers" });
  await page.getByRole("treeitem", { name: "Pricing.Quote" }).first().focus();
  await link.focus();
  const copied = await link.evaluate((a) => a.href);
  await link.click();
  assert.equal(await page.evaluate("location.href"), copied);
  assert.match(copied, /metric=calls&from=600ms/);
}, { address: "#flame?metric=calls&from=600ms&to=1200ms" });
