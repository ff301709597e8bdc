// The time axis selects a range, and the views then agree with the command for the same edges.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { craftedLog, openTab, pageTest, press, realLog, rowNamed, rowsOf } from "./browser.js";
import { isFirefox, settle, textOf } from "./browser.js";

const service = realLog("service-6.8");
const axisOf = (page) => page.getByRole("region", { name: "Time axis" });
const lanesOf = (page) => axisOf(page).locator(".lane span").allTextContents();
const filtersOf = async (page) => (await textOf(axisOf(page).locator("code"))).split(" ");
const number = (text) => Number(text.replaceAll(",", ""));

function top(log, ...words) {
  const printed = execFileSync(process.env.MLPD2CLRPROF, ["top", "--json", ...words, log], {
    stdio: "pipe",
  });
  return JSON.parse(printed).rows;
}

/** The exact figure in a row's cell. */
async function exact(panel, name, column) {
  const row = panel.getByRole("row").filter({ hasText: name }).first();
  const title = await row.locator("td [title]").nth(column).getAttribute("title");
  return number(title.split(" ")[0]);
}

async function pointsOnAxis(page, ...shares) {
  const { x, y, width } = await axisOf(page).locator(".lane svg").first().boundingBox();
  return shares.map((share) => ({ x: Math.round(x + share * width), y: Math.round(y + 4) }));
}

async function drag(page, ...shares) {
  const [from, to] = await pointsOnAxis(page, ...shares);
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 3 });
  await page.mouse.up();
  await settle(page);
}

pageTest("a dragged range has the calls, times and bytes of top", service, async (page) => {
  const lanes = await lanesOf(page);
  assert.equal(lanes.filter((label) => label.includes("worker-")).length, 16);
  assert.match(lanes.join(), /,Pauses,Heap shots,Heap, to 1\d.\d.MB$/);
  const told = /in steps of \d+ ms[^]*Running[^]*Compiling[^]*Collecting[^]*Waiting/;
  assert.match(await textOf(axisOf(page)), told);

  await drag(page, 0.6, 0.3);
  const filters = await filtersOf(page);
  assert.ok(Math.abs(parseFloat(filters[3]) / parseFloat(filters[1]) - 2) < 0.05);
  const panel = page.getByRole("tabpanel");
  const methods = top(service, "--all", ...filters);
  const checksum = methods.find((row) => row.method?.includes("Checksum"));
  assert.equal(number((await rowNamed(panel, "Pricing.Checksum")).Calls), checksum.calls);
  assert.ok(Math.abs((await exact(panel, "Pricing.Checksum", 1)) / checksum.self_ns - 1) < 0.01);
  // Main began before the range, and its calls of Handle reach into it.
  const handle = methods.find((row) => row.method?.includes("Server:Handle"));
  await panel.getByText("Top-down").click();
  assert.equal(number((await rowNamed(panel, "Server.Handle")).Calls), handle.calls);

  const allocations = await openTab(page, "Allocations");
  const [type] = top(service, "--by", "alloc", ...filters);
  assert.equal(number((await rowsOf(allocations))[0].Objects), type.objects);
  assert.equal(await exact(allocations, (await rowsOf(allocations))[0].name, 1), type.bytes);
  await allocations.getByRole("button", { name: "Show all the time" }).click();
  assert.match(await textOf(allocations.locator(".figures")), /59.8 MB\s+Objects\s+40,124/);
}, { address: "#tree?direction=up" });

pageTest("the sliders take keys, and Back undoes them", service, async (page) => {
  const details = () => textOf(page.locator(".details"));
  const whole = await details();
  const step = parseFloat((await textOf(axisOf(page))).match(/steps of (\d+) ms/)[1]);
  await page.getByRole("slider", { name: "End of the range" }).focus();
  await press(page, "Home", "ArrowRight", "ArrowRight", "Shift+Tab", "ArrowRight");
  assert.deepEqual(await filtersOf(page), ["--from", `${step}ms`, "--to", `${3 * step}ms`]);
  assert.notEqual(await details(), whole);
  await press(page, "End", "ArrowRight");
  assert.equal((await filtersOf(page))[1], `${2 * step}ms`);
  await page.evaluate("history.back()");
  await axisOf(page).getByText("All the time,").waitFor();
  assert.equal(await details(), whole);
}, { address: "#flame" });

// Only Chromium's protocol can move a finger.
if (!isFirefox) {
  pageTest("a finger selects a range in a narrow window", service, async (page) => {
    const protocol = await page.context().newCDPSession(page);
    const points = await pointsOnAxis(page, 0.25, 0.4, 0.5);
    for (const [at, point] of [...points, null].entries()) {
      const type = point ? (at ? "touchMove" : "touchStart") : "touchEnd";
      await protocol.send("Input.dispatchTouchEvent", { type, touchPoints: point ? [point] : [] });
      await settle(page);
    }
    const [, from, , to] = await filtersOf(page);
    assert.ok(Math.abs(parseFloat(to) / parseFloat(from) - 2) < 0.1);
  }, { address: "#flame", width: 375 });
}

pageTest("a sampled log's range has the samples of top", realLog("sample-6.8"), async (page) => {
  await drag(page, 0.2, 0.5);
  const rows = top(realLog("sample-6.8"), "--all", ...(await filtersOf(page)));
  const running = rows.reduce((sum, row) => sum + row.self_samples, 0);
  assert.match(await textOf(axisOf(page)), new RegExp(`Running ${running} samples`));
  assert.equal(number((await rowsOf(page.getByRole("tabpanel")))[0].Self), rows[0].self_samples);
}, { address: "#tree?direction=up" });

pageTest("allocations alone give an axis", realLog("churn-6.8"), async (page) => {
  await drag(page, 0.03, 0.06);
  assert.match(await textOf(axisOf(page)), /Allocating \d/);
  const [type] = top(realLog("churn-6.8"), "--by", "alloc", ...(await filtersOf(page)));
  assert.equal(number((await rowsOf(page.getByRole("tabpanel")))[0].Objects), type.objects);
}, { address: "#allocations" });

pageTest("many threads share a lane", craftedLog("threads", "1000"), async (page) => {
  const lanes = await lanesOf(page);
  assert.deepEqual([lanes.length, lanes.at(-1)], [21, "Other threads"]);
  // The address is nonsense.
  assert.doesNotMatch(await textOf(page.getByRole("tabpanel")), /NaN|Infinity|undefined/);
}, { address: "#flame?from=1e99&to=x" });

pageTest("own code has the figures of --mine", service, async (page) => {
  const panel = page.getByRole("tabpanel");
  await panel.getByText("Own code").click();
  const mine = top(service, "--mine", "--all");
  assert.equal((await rowsOf(panel)).length, mine.length);
  for (const [label, logged] of [["Parser.Quantity", "Quantity"], ["Ledger.Post", "Post"]]) {
    const row = mine.find(({ method }) => method.includes(logged));
    assert.equal(await exact(panel, label, 2), row.self_ns);
    assert.equal(number((await rowNamed(panel, label)).Calls), 4000);
  }
  const allocations = await openTab(page, "Allocations");
  const [type, site] = top(service, "--mine", "--by", "alloc");
  const [first] = await rowsOf(allocations);
  assert.equal(number(first.Objects), type.objects);
  await allocations.getByText(first.name, { exact: true }).last().click();
  assert.equal(number((await rowsOf(allocations))[1].Objects), site.objects);
}, { address: "#tree?direction=up" });
