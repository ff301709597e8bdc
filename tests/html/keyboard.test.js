// Everything can be reached and worked without a mouse.
import assert from "node:assert/strict";
import { pageTest, press, realLog, rowsOf, settle, textOf } from "./browser.js";

const service = realLog("service-6.8");

const focused = (page) => page.locator(":focus");

async function tabTo(page, selector) {
  for (let stops = 0; stops < 20; stops++) {
    await press(page, "Tab");
    if (await page.locator(`${selector}:focus`).count()) return;
  }
  assert.fail(`the Tab key does not reach ${selector}`);
}

pageTest("arrows, Home, End and the browser's Back choose a tab", service, async (page) => {
  const selected = () => textOf(page.getByRole("tab", { selected: true }));
  await press(page, "Tab", "ArrowRight", "ArrowRight");
  assert.equal(await selected(), "Call tree");
  assert.equal(await textOf(focused(page)), "Call tree");
  await press(page, "Home", "ArrowLeft");
  assert.equal(await selected(), "Locks");
  await page.goBack();
  await settle(page);
  assert.equal(await selected(), "Overview");
});

pageTest("the flame graph is walked, zoomed and searched", service, async (page) => {
  const label = () => focused(page).getAttribute("aria-label");
  await press(page, "Tab", "ArrowRight");
  await tabTo(page, "[role=treeitem]");
  assert.match(await label(), /^All threads/);
  for (let steps = 0; steps < 12 && !/Server.Handle/.test(await label()); steps++) {
    await press(page, "ArrowDown");
  }
  await press(page, "ArrowDown");
  assert.match(await label(), /^Pricing.Quote/);
  await press(page, "ArrowRight", "Enter");
  assert.match(await label(), /^Tree.Walk/);
  assert.equal(await page.getByRole("treeitem", { name: "Pricing.Quote" }).count(), 0);
  await press(page, "Escape", "ArrowLeft");
  assert.match(await textOf(page.locator(".details")), /^Pricing.Quote/);
  assert.equal(await page.locator(".flame [tabindex='0']").count(), 1);

  await press(page, "/");
  await page.keyboard.type("audit:stamp");
  assert.match(await textOf(page.getByRole("status")), /^1 frame: /);
});

pageTest("a table is sorted, walked, opened and closed", service, async (page) => {
  await press(page, "Tab", "ArrowRight", "ArrowRight");
  await tabTo(page, "[aria-label=Direction] input");
  await press(page, "ArrowRight");
  await tabTo(page, "th:last-child button");
  await press(page, "Enter");
  const panel = page.getByRole("tabpanel");
  assert.equal(await textOf(panel.locator("th[aria-sort=descending]")), "Calls");

  await tabTo(page, "tr");
  await press(page, "Home");
  assert.match(await textOf(focused(page)), /^Tree.Walk/);
  await press(page, "ArrowRight");
  assert.equal(await focused(page).getAttribute("aria-expanded"), "true");
  await press(page, "ArrowRight", "ArrowDown");
  assert.match(await textOf(focused(page)), /^from Server.Handle[^]*4,000$/);
  assert.equal(await focused(page).getAttribute("aria-level"), "2");
  await press(page, "ArrowLeft", "ArrowLeft");
  assert.equal(await focused(page).getAttribute("aria-expanded"), "false");

  const before = (await rowsOf(panel)).length;
  await press(page, "End");
  assert.match(await textOf(focused(page)), /^Show more/);
  await press(page, "Enter");
  assert.ok((await rowsOf(panel)).length > before);
  assert.equal(await page.locator("tr:focus").count(), 1);
});
