// Opens reports in a headless browser. Any console message, dialog or request fails the test.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";

const { chromium, firefox } = createRequire(import.meta.url)("playwright-core");
const { HTML_BROWSER, MLPD2CLRPROF, builddir, srcdir } = process.env;

const executablePath = execFileSync("which", [HTML_BROWSER]).toString().trim();
// That channel drives an unpatched Firefox, over WebDriver BiDi. It cannot change its theme while
// it runs, so Firefox is the dark browser and Chromium the light one.
export const isFirefox = HTML_BROWSER.includes("firefox");
const firefoxUserPrefs = { "ui.systemUsesDarkTheme": 1 };
const browser = await (isFirefox
  ? firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs })
  : chromium.launch({ executablePath }));
const folder = mkdtempSync(join(tmpdir(), "mprof-html-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const realLog = (name) => join(srcdir, "tests/logs", `${name}.mlpd.gz`);

export function craftedLog(...recipe) {
  const maker = join(builddir, "tests/support/make_log");
  const path = join(folder, recipe.join("-"));
  writeFileSync(path, execFileSync(maker, recipe, { maxBuffer: Infinity }));
  return path;
}

/** A real log with one text replaced by another of the same length. */
export function editedLog(name, from, to) {
  const bytes = gunzipSync(readFileSync(realLog(name)));
  bytes.write(to, bytes.indexOf(from));
  const path = join(folder, `${name}-${to}`);
  writeFileSync(path, bytes);
  return path;
}

const reports = new Map();

/** The address of a report. In place of a log, this takes [log, ...options of convert] too. */
export function reportOf(log) {
  const key = String(log);
  if (!reports.has(key)) {
    const path = join(folder, `${reports.size}.html`);
    // The machine may or may not have the assemblies of a committed log.
    const words = ["convert", "--no-assemblies", "-o", path, log].flat();
    const { status, stderr } = spawnSync(MLPD2CLRPROF, words);
    assert.ok(status === 0 || status === 3, String(stderr));
    reports.set(key, pathToFileURL(path).href);
  }
  return reports.get(key);
}

// The tests share one window, as a new one takes longer than most of them.
const tab = await browser.newPage({ hasTouch: true });
const surprises = [];
tab.on("console", (message) => surprises.push(message.text()));
tab.on("pageerror", (error) => surprises.push(error.stack));
tab.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
tab.on("request", (request) => {
  const [url] = request.url().split("#");
  if (![...reports.values()].includes(url)) surprises.push(url);
});

/** Loads an address afresh, as whoever is sent it does. */
export async function visit(page, url) {
  await page.goto("about:blank");
  await page.goto(url);
  await settle(page);
}

/** A test whose body gets the page of a log's report, opened at an address such as "#tree". */
export function pageTest(name, log, body, { address = "", width = 1280 } = {}) {
  test(name, async () => {
    if (tab.viewportSize().width !== width) await tab.setViewportSize({ width, height: 720 });
    try {
      await visit(tab, reportOf(log) + address);
      await body(tab);
    } finally {
      assert.deepEqual(surprises.splice(0), []);
    }
  });
}

/** Waits until what is drawn to fit its width has been. */
export async function settle(page) {
  await page.evaluate(async () => {
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  });
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settle(page);
}

export async function openTab(page, name) {
  await page.getByRole("tab", { name }).dispatchEvent("click");
  await settle(page);
  return page.getByRole("tabpanel");
}

/** Opens every tab in turn. */
export async function eachPanel(page, look) {
  const names = await page.getByRole("tab").allTextContents();
  assert.ok(names.length >= 8);
  for (const name of names) await look(await openTab(page, name), name);
}

const plain = (text) => text.replaceAll("\u00a0", " ");

export const textOf = async (locator) => plain(await locator.innerText());

/** A table's rows, each as an object with the headings for keys, and "name" for its first cell. */
export async function rowsOf(table, selector = "") {
  const cells = (rows) => {
    const unlinked = (cell) => [...cell.childNodes].filter((part) => part.nodeName !== "A");
    const text = (cell) => unlinked(cell).map((part) => part.textContent).join("");
    return rows.map((row) => [...row.cells].map(text));
  };
  const wanted = table.locator(`thead tr, tbody tr${selector}`);
  const [headings, ...rows] = await wanted.evaluateAll(cells);
  const keys = ["name", ...headings.slice(1)];
  return rows.map((row) => Object.fromEntries(row.map((text, at) => [keys[at], plain(text)])));
}

export async function rowNamed(table, part) {
  const row = (await rowsOf(table)).find(({ name }) => name.includes(part));
  assert.ok(row, `no row holds "${part}"`);
  return row;
}
