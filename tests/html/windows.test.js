// Narrow windows, touch, and long tables.
import assert from "node:assert/strict";
import { eachPanel, isFirefox, pageTest, press, realLog, settle, textOf } from "./browser.js";

const service = realLog("service-6.8");
// Playwright cannot touch Firefox.
const tap = isFirefox ? "click" : "tap";

/** Runs in the page. The cells and headings that are hidden, cut, or outside the window. */
function outOfReach(cells) {
  const width = document.documentElement.clientWidth;
  const isLost = (cell) => {
    const box = cell.getBoundingClientRect();
    return !box.width || box.right > width || cell.scrollWidth > cell.clientWidth + 1;
  };
  return cells.filter(isLost).map((cell) => cell.textContent);
}

for (const width of [375, 800]) {
  pageTest(`every figure and whole name is in a window of ${width} px`, service, (page) =>
    eachPanel(page, async (panel, name) => {
      assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= width, name);
      assert.deepEqual(await panel.locator("td, th").evaluateAll(outOfReach), [], name);
    }), { address: "#overview?direction=up&group=stack", width });
}

pageTest("many threads leave a phone room for the flame graph", service, async (page) => {
  const lanes = page.locator(".lane span");
  const frame = await page.getByRole("treeitem").nth(1).boundingBox();
  assert.ok(frame.y + frame.height < (await page.locator(".details").boundingBox()).y);
  assert.ok((await lanes.allTextContents()).includes("Other threads"));
  await page.getByLabel("Thread", { exact: true }).selectOption("Thread 18: worker-3");
  assert.ok((await lanes.allTextContents()).includes("18 worker-3"));
  await page.setViewportSize({ width: 800, height: 720 });
  await settle(page);
  assert.equal(await lanes.filter({ hasText: "worker-" }).count(), 16);
}, { address: "#flame", width: 375 });

pageTest("a finger zooms to a whole name, and goes on to its callers", service, async (page) => {
  const panel = page.getByRole("tabpanel");
  await panel.getByRole("treeitem", { name: "Tree.Walk" }).first()[tap]();
  assert.match(await textOf(panel.locator(".details")), /Total [^]*Shop.Tree:Walk \(int\)/);
  await panel.getByRole("link", { name: "Callers" })[tap]();
  await panel.getByRole("row", { name: "from Server.Handle" }).first()[tap]();
  assert.equal(await panel.locator("tr:focus").getAttribute("aria-expanded"), "true");
}, { address: "#flame", width: 375 });

for (const width of [375, 1280]) {
  pageTest(`a table's headings stay, and hide no row, at ${width} px`, service, async (page) => {
    await press(page, "/", "Enter", "End", "Enter", "End", "PageUp", "PageUp", "PageUp");
    const headings = await page.locator("thead").boundingBox();
    assert.ok(headings.y >= 0 && headings.y < 50 && (await page.evaluate("scrollY")) > 720);
    assert.ok((await page.locator("tr:focus").boundingBox()).y >= headings.y + headings.height);
  }, { address: "#tree?direction=up", width });
}

pageTest("the page is light or dark as the system is", service, async (page) => {
  const red = async (property) =>
    Number((await page.evaluate(`getComputedStyle(document.body).${property}`)).match(/\d+/));
  const contrast = (await red("backgroundColor")) - (await red("color"));
  assert.ok(isFirefox ? contrast < -150 : contrast > 150);
});
