// The page says what the command says, and no more than the log knows.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { craftedLog, eachPanel, openTab, pageTest, realLog, rowsOf } from "./browser.js";
import { rowNamed, settle, textOf } from "./browser.js";

const service = realLog("service-6.8");
const cutShort = `${craftedLog("threads", "1")}-cut`;
writeFileSync(cutShort, readFileSync(service).subarray(0, 200000));
const findingsOf = (page) => textOf(page.locator(".findings").first());

function printed(...words) {
  const text = execFileSync(process.env.MLPD2CLRPROF, words, { stdio: "pipe" });
  return String(text).replace(/(\d) us\b/g, "$1 µs");
}

pageTest("time and pauses are those of top and gc", service, async (page) => {
  const findings = await findingsOf(page);
  const split = /threads: (.*) running \(Self\), (.*) waiting, (.*) collecting, about (.*) compil/;
  const [, running, waiting, collecting, compiling] = printed("top", service).match(split);
  const parts = [`Running ${running}`, `Compiling ${compiling}`, `Collecting ${collecting}`];
  for (const part of [...parts, `Waiting ${waiting}`]) assert.ok(findings.includes(part), part);

  const gc = printed("gc", service);
  assert.ok(findings.includes(`16 times, for ${gc.match(/program for (.*) of/)[1]} in all`));
  assert.ok(findings.includes(gc.match(/Main cause.*/)[0]));
  assert.match(await textOf(page.locator(".figures")), /Pauses\s+16\s+and 1 at exit/);
  assert.match(await textOf(await openTab(page, "Leaks")), /\+250 objects in each of 3 intervals/);
});

pageTest("a Total is the same on every tab, or has another name", service, async (page) => {
  const panel = page.getByRole("tabpanel");
  const method = "Session (constructor)";
  const { Total } = await rowNamed(panel, method);
  assert.match(await textOf(panel), /Total adds callees, waiting, collecting and compiling/);
  await panel.getByRole("row", { name: method }).getByRole("link").click();
  const running = await rowNamed(panel, method);
  assert.deepEqual([running.Total, running["Total running"] === Total], [undefined, false]);
  await panel.getByRole("button", { name: "Total running" }).click();
  await panel.getByLabel("Metric").selectOption("Time");
  assert.equal((await rowNamed(panel, method)).Total, Total);
  assert.equal(await panel.locator("[aria-sort]").textContent(), "Total");
});

const sampled = realLog("sample-6.8");

pageTest("the call tree has top's waiting samples", sampled, async (page) => {
  const { rows } = JSON.parse(printed("top", "--json", "--all", sampled));
  const sleeper = rows.find(({ method }) => method?.includes(":Sleeper"));
  const shown = await rowNamed(page.getByRole("tabpanel"), "Busy.Sleeper");
  assert.equal(shown.Waiting, String(sleeper.wait_samples));
}, { address: "#tree?direction=up&metric=samples" });

pageTest("microseconds have one spelling", service, (page) =>
  eachPanel(page, async (panel, name) => assert.doesNotMatch(await textOf(panel), /\d us\b/, name)),
);

pageTest("a slow call selects its thread and range", service, async (page) => {
  const panel = page.getByRole("tabpanel");
  await panel.getByRole("combobox").selectOption("Ledger.Post");
  const [words, thread, from, to] = printed("slowest", "Ledger.Post", service).match(
    /--thread (\d+) --from (\d+)us --to (\d+)us/,
  );
  assert.equal(await textOf(panel.locator(".calls code").first()), words);
  await panel.getByRole("link", { name: "Select" }).first().click();
  await settle(page);
  const axis = await textOf(page.getByRole("region", { name: "Time axis" }));
  const [step, first, end] = axis.match(/steps of (\d+) ms: --from (\d+)ms --to (\d+)/).slice(1);
  for (const spare of [from / 1000 - first, end - to / 1000]) assert.ok(spare >= 0 && spare < step);
  const chosen = await page.getByLabel("Thread", { exact: true }).inputValue();
  assert.equal(chosen.match(/\d+/)[0], thread);
  assert.equal(await page.locator(".flame .match").first().textContent(), "Ledger.Post");
  assert.ok(await panel.getByLabel("All code").isChecked());
}, { address: "#slow?own=yes" });

const filters = ["--max-depth", "8", "--thread", "worker-*"];

pageTest("every tab names the filters", [service, ...filters], async (page) => {
  assert.match(await findingsOf(page), /Pricing.Quote takes .* with its hidden callees/);
  await eachPanel(page, async (panel, name) => {
    const notice = `This report is filtered: ${filters.join(" ")}. A hidden method's cost`;
    assert.ok((await textOf(panel)).startsWith(notice), name);
  });
});

pageTest("a sampled hot spot's link keeps its share", realLog("sample-6.8"), async (page) => {
  const [share] = printed("top", realLog("sample-6.8")).match(/[\d.]+(?=%)/);
  assert.ok((await findingsOf(page)).includes(`takes ${share} %`));
  await page.getByRole("link", { name: "Flame graph" }).click();
  await settle(page);
  assert.ok((await textOf(page.getByRole("tabpanel").locator("output"))).includes(`(${share} %)`));
});

pageTest("like names can be told apart", realLog("cases/same-names"), async (page) => {
  const rowsWith = async (tab, part) =>
    (await rowsOf(await openTab(page, tab))).map((row) => row.name).filter((n) => n.includes(part));
  assert.equal(new Set(await rowsWith("Exceptions", "Load")).size, 3);
  assert.deepEqual((await rowsWith("Leaks", "Item")).filter((name) => /^\w+\.Item$/.test(name)), [
    "Orders.Item",
    "Users.Item",
  ]);
  await page.getByRole("tabpanel").getByText("Users.Item", { exact: true }).click();
  const sites = (await rowsWith("Leaks", "made at")).map((name) => name.split(":")[0]);
  assert.deepEqual(sites, ["made at Orders.Repo.Add", "made at Users.Repo.Add"]);

  // It was recorded with monitor, and has one thread.
  assert.match(await textOf(await openTab(page, "Locks")), /recorded. No thread had to wait/);
  assert.match(await textOf(await openTab(page, "Slow calls")), /They were not recorded/);
});

pageTest("the heap is the program's, from the start", realLog("alloc-6.8"), async (page) => {
  const rows = JSON.parse(printed("gc", "--json", realLog("alloc-6.8"))).rows;
  const own = rows.filter(({ kind }) => ["minor", "major"].includes(kind));
  const longest = Math.max(...own.map((row) => row.longest_ns));
  const pauses = page.getByRole("treegrid", { name: "Pauses" });
  assert.equal((await rowsOf(pauses)).length, own[0].pauses + own[1].pauses);
  const title = await pauses.locator("tbody tr td:nth-child(3) span").first().getAttribute("title");
  assert.equal(title, `${longest.toLocaleString("en")} ns`);
  const shown = await textOf(page.locator(".figures"));
  assert.ok(shown.includes(`Longest pause\n${(await rowsOf(pauses))[0].Length}`), shown);
  const grid = await page.locator(".chart .grid").first().getAttribute("x1");
  assert.ok((await page.locator(".chart .curve").getAttribute("points")).startsWith(`${grid},`));
  assert.match(await textOf(await openTab(page, "Locks")), /They were not recorded/);
}, { address: "#heap" });

pageTest("Boehm's empty shots measure nothing", realLog("boehm-6.12"), async (page) => {
  const shots = await rowsOf(page.getByRole("treegrid", { name: "Heap shots" }));
  assert.ok(shots.length > 0 && shots.every((shot) => shot.Size === "" && shot.Objects === ""));
  assert.equal(await page.locator(".chart .shot").count(), 0);
  await openTab(page, "Allocations");
  assert.equal(await page.locator(".lane .is-shot").count(), 0);
}, { address: "#heap" });

pageTest("a cut log is not told to record what it did", cutShort, async (page) => {
  const text = await textOf(page.getByRole("tabpanel"));
  assert.match(text, /No heap shots in this log\s+They were recorded. The log is not whole/);
  assert.doesNotMatch(text, /record --for/);
}, { address: "#leaks" });

const deepest = ["--raw-time", "--from", "100us", "--to", "104us"];
const tooDeep = [craftedLog("deep-stack", "101"), ...deepest];

pageTest("no method is blamed for what calldepth cuts off", tooDeep, async (page) => {
  assert.match(await findingsOf(page), /^Hot spot\s+[\d.]+ % of the running time is in calls too/);
});
