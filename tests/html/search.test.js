// What a search finds, and where Enter goes.
import assert from "node:assert/strict";
import { pageTest, press, realLog, rowsOf, textOf } from "./browser.js";

const service = realLog("service-6.8");

pageTest("a search goes by class and method, in any spelling", service, async (page) => {
  const panel = page.getByRole("tabpanel");
  async function found(text) {
    await panel.getByRole("searchbox").fill(text);
    return (await rowsOf(panel.locator("table"), "[aria-level='1']")).map((row) => row.name);
  }
  const spellings = ["Parser.Quantity", "shop.parser:quantity", "Parser::Quantity (string)"];
  for (const text of spellings) assert.deepEqual(await found(text), ["Parser.Quantity"], text);
  assert.deepEqual(await found("Tree.Walk (recursive) (service.cs:61)"), ["Tree.Walk"]);
  const ofString = await found("String");
  assert.ok(ofString.length > 5 && !ofString.includes("Parser.Quantity"));
  assert.deepEqual(await found('"Server.Handle"'), ["Server.Handle"]);

  assert.deepEqual(await found("pricing"), ["Pricing.Checksum", "Pricing.Quote"]);
  await press(page, "Enter");
  assert.match(await textOf(page.locator("tr:focus")), /^Pricing.Checksum/);
}, { address: "#tree" });

pageTest("a match too narrow to see is marked, and Enter goes to it", service, async (page) => {
  const details = () => textOf(page.locator(".details"));
  const mark = page.locator(".marks i");
  assert.equal(await page.getByRole("treeitem", { name: "Ledger.Flush" }).count(), 0);
  assert.ok((await mark.boundingBox()).width >= 4);
  await mark.click();
  assert.match(await details(), /^Ledger.Flush/);

  await page.getByRole("searchbox").fill("checksum");
  const callers = () => page.locator(".flame .caller").last().textContent();
  await press(page, "Enter");
  assert.match(await details(), /^Pricing.Checksum/);
  assert.equal(await callers(), "Pricing.Quote");
  await press(page, "n");
  assert.equal(await callers(), "Audit.Stamp");
}, { address: "#flame?search=Ledger.Flush", width: 375 });

pageTest("one allocated type is picked, and the sort stays", service, async (page) => {
  const panel = page.getByRole("tabpanel");
  await panel.getByRole("button", { name: "Average" }).click();
  await panel.getByRole("searchbox").fill("session");
  assert.equal(await textOf(panel.locator("th[aria-sort]")), "Average");
  await press(page, "Enter", "Tab", "Enter");
  const stacks = (await rowsOf(panel)).map((row) => [row.name, row.Type, row.Objects]);
  assert.match(await textOf(page.locator("tr:focus")), /^Server.OpenMember/);
  assert.deepEqual(stacks, [
    ["Server.OpenMember", "Session", "3,000"],
    ["Server.OpenGuest", "Session", "1,000"],
  ]);

  // Nearly every stack passes through Handle.
  await panel.getByRole("combobox", { name: "Type" }).selectOption("All types");
  await panel.getByRole("searchbox").fill("Server.Handle");
  for (const { name } of await rowsOf(panel)) assert.equal(name, "Server.Handle");
}, { address: "#allocations" });
