// The page shows the four faults that tests/workloads/service.cs plants, with its known counts.
import assert from "node:assert/strict";
import { openTab, pageTest, realLog, rowNamed, rowsOf, textOf } from "./browser.js";

const service = realLog("service-6.8");
const names = (rows) => rows.map((row) => row.name);

pageTest("the overview names all four faults", service, async (page) => {
  assert.equal(await textOf(page.getByRole("heading", { level: 1 })), "service.exe");
  const findings = await textOf(page.locator(".findings"));
  assert.match(findings, /Pricing.Checksum takes .* in 8,000 calls/);
  assert.match(findings, /Session grew by 750 objects.*static of Shop.Config.*OpenGuest/);
  assert.match(findings, /for LedgerLock .* at Ledger.Post/);
  assert.match(findings, /FormatException was thrown 2,000 times.* in Parser.Quantity/);
  assert.equal(await page.locator(".notice").count(), 0);
});

pageTest("the hot spot links to its two places in the flame graph", service, async (page) => {
  await page.getByRole("link", { name: "Flame graph" }).click();
  await page.locator(".flame .match").first().waitFor();
  const frames = await page.locator(".flame .match").all();
  const [quote, stamp] = await Promise.all(frames.map((frame) => frame.boundingBox()));
  assert.equal(frames.length, 2);
  assert.ok(Math.abs(quote.width / (quote.width + stamp.width) - 0.9) < 0.05);
});

pageTest("a method on the overview links to its callers", service, async (page) => {
  const panel = page.getByRole("tabpanel");
  await panel.getByRole("row", { name: "Pricing.Checksum" }).getByRole("link").click();
  const rows = names(await rowsOf(panel));
  assert.deepEqual(rows, ["Pricing.Checksum", "from Pricing.Quote", "from Audit.Stamp"]);
  await openTab(page, "Overview");
  await panel.getByRole("link", { name: "Parser.Quantity" }).click();
  const [quantity, handle] = await rowsOf(panel);
  assert.match(quantity.Total, /^2,00\d$/);
  assert.equal(handle.name, "from Server.Handle");
});

pageTest("the program has a colour, and the whole framework another", service, async (page) => {
  const panel = await openTab(page, "Flame graph");
  const legend = panel.locator(".legend").last().getByRole("listitem");
  const meanings = ["service.exe", "Framework and runtime", "Waiting"];
  assert.deepEqual(await legend.allTextContents(), meanings);
  const colourOf = (element) => element.evaluate((e) => getComputedStyle(e).backgroundColor);
  const frame = (name) => panel.getByRole("treeitem", { name }).first();
  const [own, framework] = await Promise.all((await legend.locator("i").all()).map(colourOf));
  assert.notEqual(own, framework);
  assert.equal(await colourOf(frame("Pricing.Quote")), own);
  assert.equal(await colourOf(frame("ThreadHelper.ThreadStart")), framework);
});

pageTest("the flame graph searches, zooms, and follows the choices", service, async (page) => {
  const panel = await openTab(page, "Flame graph");
  const found = () => textOf(panel.getByRole("status"));
  await panel.getByLabel("Metric").selectOption("Calls");
  await panel.getByRole("searchbox").fill("tree:walk");
  assert.match(await found(), /^9 frames: 36,000 /);

  const quote = panel.getByRole("treeitem", { name: "Pricing.Quote" });
  const graph = await panel.getByRole("tree").boundingBox();
  await quote.click();
  assert.equal((await quote.boundingBox()).width, graph.width);
  assert.match(await textOf(panel.locator(".details")), /Total 8,00\d .*\sSelf 4,000 /);
  await panel.getByRole("button", { name: "Reset zoom" }).click();
  assert.ok((await quote.boundingBox()).width < graph.width / 10);

  const threads = await panel.getByLabel("Thread", { exact: true }).locator("option").all();
  const titles = await Promise.all(threads.map((option) => option.textContent()));
  const workers = titles.filter((title) => title.includes("worker-"));
  assert.equal(workers.length, 16);
  await panel.getByLabel("Thread", { exact: true }).selectOption(workers[5]);
  assert.match(await found(), /^9 frames: 2,250 /);
  await panel.getByRole("searchbox").fill("no such method");
  assert.equal(await found(), "No frame matches");
});

pageTest("the top-down tree opens its hot path, sorts and searches", service, async (page) => {
  const panel = await openTab(page, "Call tree");
  assert.equal((await rowNamed(panel, "Server.Handle")).Calls, "4,000");
  const under = async () => {
    const rows = names(await rowsOf(panel));
    return rows[rows.indexOf("Server.Handle") + 1];
  };
  assert.equal(await under(), "Pricing.Quote");
  await panel.getByRole("button", { name: "Method" }).click();
  await panel.getByRole("button", { name: "Method" }).click();
  assert.equal(await under(), "Tree.Walk");
  await panel.getByRole("searchbox").fill("flush");
  assert.equal((await rowNamed(panel, "Ledger.Flush")).Calls, "400");
  assert.ok(!names(await rowsOf(panel)).includes("Tree.Walk"));
});

pageTest("the bottom-up tree splits the hot spot 90 to 10 by caller", service, async (page) => {
  const panel = await openTab(page, "Call tree");
  await panel.getByLabel("Metric").selectOption("Running time");
  await panel.getByText("Bottom-up").click();
  await panel.getByText("Pricing.Checksum").click();
  const [checksum, quote] = await rowsOf(panel);
  assert.deepEqual([checksum.name, checksum.Calls], ["Pricing.Checksum", "8,000"]);
  assert.deepEqual([quote.name, quote.Calls], ["from Pricing.Quote", "4,000"]);
  assert.ok(Math.abs(parseFloat(quote["Self %"]) - 90) < 5);
  await panel.getByRole("button", { name: "Calls" }).click();
  assert.equal((await rowsOf(panel))[0].Calls, "36,000");

  await panel.getByLabel("Metric").selectOption("Calls");
  await panel.getByText("Tree.Walk").click();
  const [walk, itself, handle] = await rowsOf(panel);
  assert.deepEqual([walk.Self, itself.Self, handle.Self], ["36,000", "32,000", "4,000"]);
  // Eight of each nine calls are recursive, and all are under Handle.
  assert.deepEqual([itself["Total %"], handle["Total %"]], ["88.9 %", "100.0 %"]);
});

pageTest("allocations go by type and by stack", service, async (page) => {
  const panel = await openTab(page, "Allocations");
  assert.match(await textOf(panel.locator(".figures")), /59.8 MB\s+Objects\s+40,124/);
  await panel.getByRole("button", { name: "Objects" }).click();
  const [most] = await rowsOf(panel);
  assert.deepEqual([most.name, most.Objects], ["EventHandler", "15,036"]);

  await panel.getByRole("searchbox").fill("shop.session");
  assert.equal((await rowNamed(panel, "Session")).Bytes, "96.0 kB");
  assert.equal((await rowNamed(panel, "OpenMember")).Objects, "3,000");
  assert.equal((await rowNamed(panel, "OpenGuest")).Objects, "1,000");

  await panel.getByText("By stack").click();
  await panel.getByRole("searchbox").fill("Catalog:Load");
  const [blobs] = await rowsOf(panel);
  assert.deepEqual([blobs.Type, blobs.Objects], ["byte[]", "2,000"]);
});

pageTest("the heap has its collections, pauses and shots", service, async (page) => {
  const panel = await openTab(page, "Heap");
  assert.match(await textOf(panel), /12 minor, 4 major[^]*upper bounds/);
  const shots = await rowsOf(panel.getByRole("treegrid", { name: "Heap shots" }));
  const objects = shots.map((shot) => shot.Objects);
  assert.deepEqual(objects, ["3,124", "3,902", "4,652", "5,402", "5,533"]);
  assert.equal(await panel.locator("svg .shot").count(), 5);
  const pauses = await rowsOf(panel.getByRole("treegrid", { name: "Pauses" }));
  assert.equal(await panel.locator("svg rect").count(), pauses.length);
});

pageTest("the first leak suspect has its path from a root", service, async (page) => {
  const panel = await openTab(page, "Leaks");
  const [suspect] = await rowsOf(panel);
  assert.deepEqual([suspect.name, suspect.Objects], ["Session", "1,000"]);
  await panel.getByRole("row", { name: "static of Shop.Config" }).click();
  const steps = names(await rowsOf(panel)).filter((name) => name.startsWith("holds "));
  const path = ["EventHandler", "Delegate[]", "EventHandler", "Session"];
  assert.deepEqual(steps, path.map((type) => `holds ${type}`));
  await rowNamed(panel, "OpenGuest");
});

pageTest("exceptions have their catch sites, and the lock its waiter", service, async (page) => {
  const panel = await openTab(page, "Exceptions");
  assert.equal((await rowNamed(panel, "FormatException")).Throws, "2,000");
  assert.equal((await rowNamed(panel, "Quantity")).Throws, "2,000");
  assert.equal((await rowNamed(panel, "TimeoutException")).Throws, "40");
  assert.equal((await rowNamed(panel, "Handle")).Throws, "40");
  const [lock, site] = await rowsOf(await openTab(page, "Locks"));
  assert.equal(lock.name, "LedgerLock");
  assert.match(site.name, /Ledger.Post/);
});
